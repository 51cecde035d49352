// What the browser edition changes in JupyterLite. Each file below gives a list of plugins.
// This file stands for what JupyterLab's builder would wrap around them, so nothing is built.
(() => {
  const FILES = ["./kernel.js", "./portable.js", "./tabs.js", "./theme.js"];
  let shared; // JupyterLab's own packages, by name and version

  const fromLab = async (name) => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {})["l2s-teach"] = {
    init: (packages) => void (shared = packages),
    async get() {
      const lists = await Promise.all(FILES.map(async (f) => (await import(f)).default(fromLab)));
      const plugins = lists.flat().map((plugin) => ({ autoStart: true, ...plugin }));
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();
