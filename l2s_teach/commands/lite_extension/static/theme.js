// The lab takes the site's theme. A theme chosen in the lab stays until the site's theme changes.
const FOLLOWED = "l2s-teach:theme";

function activate({ commands, restored }) {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = localStorage.getItem("mode"); // the site's pages write: dark, light or auto
  const wanted = ["dark", "light"].includes(chosen) ? chosen : system;
  if (wanted === (localStorage.getItem(FOLLOWED) ?? "light")) return;
  const theme = wanted === "dark" ? "JupyterLab Dark" : "JupyterLab Light";
  restored
    .then(() => commands.execute("apputils:change-theme", { theme }))
    .then(() => localStorage.setItem(FOLLOWED, wanted));
}

export default () => [{ id: "l2s-teach:theme", activate }];
