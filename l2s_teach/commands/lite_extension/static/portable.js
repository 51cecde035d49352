// How the browser edition keeps its files: as the server of `l2s-teach lab` does.
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const KERNEL = { name: "python3", display_name: "Python 3", language: "python" };

// Each widget gives way to its still picture, and the kernel gets its name in an installed course.
function portable(notebook) {
  const copy = structuredClone(notebook);
  copy.metadata.kernelspec = KERNEL;
  for (const cell of copy.cells) {
    cell.outputs &&= cell.outputs.filter(({ data }) => !data?.[WIDGET_VIEW] || data["text/html"]);
    cell.outputs?.forEach(({ data }) => delete data?.[WIDGET_VIEW]);
  }
  return copy;
}

function activate({ serviceManager: { contents } }) {
  const save = contents.save.bind(contents);
  contents.save = (path, file) =>
    save(path, file?.content?.cells ? { ...file, content: portable(file.content) } : file);

  // JupyterLite would replace a notebook that already has the new name, and not ask.
  const rename = contents.rename.bind(contents);
  contents.rename = async (path, newPath) => {
    if (newPath.endsWith(".ipynb") && (await contents.get(newPath).catch(() => null)))
      throw new Error(`There is already a file named ${newPath}. Choose another name.`);
    return rename(path, newPath);
  };
}

export default () => [{ id: "l2s-teach:portable", activate }];
