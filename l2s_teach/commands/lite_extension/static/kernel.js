// Two ways in which the browser's kernel is made to behave like an installed one.

// Pyodide turns Python's None into `undefined`, which JSON then leaves out of the message. So a
// widget's trait that is set to None would keep its old value on the page.
function withNulls(message) {
  if (!message.header.msg_type.startsWith("comm_")) return message;
  const content = JSON.parse(JSON.stringify(message.content, (_, value) => value ?? null));
  return { ...message, content };
}

function keepNone(_, { factories }) {
  const factoryOf = factories.get.bind(factories);
  factories.get = (name) => (options) =>
    factoryOf(name)({ ...options, sendMessage: (sent) => options.sendMessage(withNulls(sent)) });
}

export default async (fromLab) => {
  const { IKernelSpecs } = await fromLab("@jupyterlite/services");
  const { INotebookCellExecutor, runCell } = await fromLab("@jupyterlab/notebook");

  // JupyterLab drops a cell that is run before its kernel exists. Here the cell waits.
  async function runWhenReady(options) {
    const { cell, notebook, sessionContext } = options;
    if (cell.model.type === "code" && notebook.defaultKernelName) await sessionContext?.ready;
    return runCell(options);
  }

  return [
    { id: "l2s-teach:none", requires: [IKernelSpecs], activate: keepNone },
    {
      id: "l2s-teach:cell-executor",
      provides: INotebookCellExecutor,
      activate: () => ({ runCell: runWhenReady }),
    },
  ];
};
