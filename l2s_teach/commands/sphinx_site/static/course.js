// Browsers let a page that is read from a disk fetch nothing, neither an excerpt nor a kernel.
const fromDisk = location.protocol === "file:";
if (fromDisk) DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// A page as search should quote it: the article alone, with an ellipsis for each formula in TeX.
function quotable(html) {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
  for (const math of article.querySelectorAll(".math")) {
    const tex = math.textContent.trim().slice(2, -2);
    math.replaceWith(/[\\{}_^]/.test(tex) ? "…" : tex);
  }
  article.querySelectorAll(".l2s-live, .toctree-wrapper").forEach((element) => element.remove());
  return `<div role="main">${article.innerHTML}</div>`;
}

addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") {
    const toText = Search.htmlToText;
    Search.htmlToText = (html, anchor) => toText(quotable(html), anchor);
  }
  const invitation = document.querySelector(".l2s-live");
  if (fromDisk && invitation)
    invitation.textContent = "To run lessons in your browser, open this site from a web server.";
  if (fromDisk)
    document.querySelectorAll(".l2s-live-widget").forEach((link) => link.replaceWith("Run this lesson"));
});
