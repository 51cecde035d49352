// What is wrong with each slide of a deck in the print view, as a list of complaints.
([leastText, leastLabel]) => {
  const found = [];
  for (const slide of document.querySelectorAll(".pdf-page section")) {
    const frame = slide.getBoundingClientRect(), title = slide.querySelector("h1, h2");
    const complain = (words) => found.push(`${title.textContent}: ${words}`);
    if (frame.width !== 1280 || frame.height !== 720) complain("is not 1280 × 720");
    if (slide.querySelector("[data-mjx-error], [fill=red]")) complain("has a bad formula");
    if (/[$\\`|]/.test(slide.innerText)) complain("shows its source");
    if (!slide.querySelector(".notes")) complain("has no notes");
    for (const part of slide.querySelectorAll("h1, h2, p, td, table, img, mjx-container > svg")) {
      const box = part.getBoundingClientRect();
      const margins = [box.left - frame.left, frame.right - box.right, frame.bottom - box.bottom];
      if (box.width && Math.min(...margins) < 24) complain(`its ${part.tagName} is cut off`);
      const above = box.top < title.getBoundingClientRect().bottom && !title.contains(part);
      if (box.width && above) complain(`its ${part.tagName} meets the title`);
      if (parseFloat(getComputedStyle(part).fontSize) < leastText) complain("has small text");
    }
    for (const image of slide.querySelectorAll("img")) {
      const holder = document.body.appendChild(document.createElement("div"));
      holder.innerHTML = atob(image.src.split(",")[1]);
      const { width, height } = holder.firstChild.viewBox.baseVal;
      const scale = Math.min(image.offsetWidth / width, image.offsetHeight / height);
      const sizes = [...holder.querySelectorAll("text")]  // an exponent may be smaller
        .map((text) => scale * parseFloat(getComputedStyle(text.firstElementChild ?? text).fontSize));
      if (Math.min(...sizes) < leastLabel) complain(`has a label of ${Math.min(...sizes).toFixed(1)} px`);
      holder.remove();
    }
  }
  return found;
}
