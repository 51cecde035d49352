// All the browser's tabs share one set of files, and a student may have a lesson open in several.
const LAYOUT = `l2s-teach:layout:${location.pathname}`;
const FROM_A_LINK = new URLSearchParams(location.search).has("path");

// A link opens its own lesson and no other. A reload opens what this tab had open.
function ownLayout({ serviceManager: { workspaces } }) {
  if (FROM_A_LINK) sessionStorage.removeItem(LAYOUT);
  workspaces.save = async (_, layout) => sessionStorage.setItem(LAYOUT, JSON.stringify(layout));
  workspaces.fetch = async (id) =>
    JSON.parse(sessionStorage.getItem(LAYOUT)) ?? { data: {}, metadata: { id } };
}

// What the student has typed in a notebook. Outputs do not count, since they can be made again.
const typed = ({ cells }) => JSON.stringify(cells.map(({ source }) => [source].flat().join("")));

// Runs tasks one at a time: in this tab always, and in all tabs if the site uses HTTPS.
let queue = Promise.resolve();
function inTurn(task) {
  const locked = () => navigator.locks?.request("l2s-teach:files", task) ?? task();
  return (queue = queue.then(locked, locked));
}

// Before a tab saves a notebook, it looks at what another tab may have typed in it meanwhile.
function keepInStep(context, contents, warn) {
  const { model } = context;
  const others = new BroadcastChannel("l2s-teach:saved");
  const [write, revert] = [context.save.bind(context), context.revert.bind(context)];
  let known; // the stored file as this tab last saw it: its time, and what was typed in it
  const remember = (text) => (known = { time: context.contentsModel.last_modified, text });

  async function catchUp() {
    const file = await contents.get(context.path, { content: false }).catch(() => null);
    if (!file || file.last_modified === known.time) return;
    const stored = await contents.get(context.path, { content: true });
    const [theirs, ours] = [typed(stored.content), typed(model.toJSON())];
    if (theirs !== known.text && theirs !== ours) {
      if (ours === known.text) {
        model.fromJSON(stored.content);
        model.dirty = false;
      } else {
        const copy = await contents.copy(context.path, context.path.replace(/\/?[^/]*$/, ""));
        warn(`You changed this notebook in two tabs. The other version is in “${copy.name}”.`);
      }
    }
    known = { time: stored.last_modified, text: theirs };
  }

  context.save = () =>
    inTurn(async () => {
      await catchUp();
      context.lastModifiedCheckMargin = Infinity; // JupyterLab would compare the times alone
      const text = typed(model.toJSON());
      await write();
      remember(text);
      others.postMessage(context.path);
    });

  context.revert = () => inTurn(() => revert().then(() => remember(typed(model.toJSON()))));

  const saveNow = () => model.dirty && context.save();
  const refresh = () => (document.hidden ? saveNow() : inTurn(catchUp));
  const closed = new AbortController();
  context.ready.then(() => {
    remember(typed(model.toJSON()));
    others.onmessage = ({ data }) => data === context.path && !document.hidden && refresh();
    document.addEventListener("visibilitychange", refresh, { signal: closed.signal });
    window.addEventListener("blur", saveNow, { signal: closed.signal });
  });
  context.disposed.connect(() => (others.close(), closed.abort()));
}

export default async (fromLab) => {
  const { Notification } = await fromLab("@jupyterlab/apputils");
  const warn = (words) => Notification.warning(words, { autoClose: false });

  function activate({ docRegistry, serviceManager: { contents } }) {
    const seen = new WeakSet(); // two views of one notebook have one context
    docRegistry.addWidgetExtension("Notebook", {
      createNew(_, context) {
        if (!seen.has(context)) keepInStep(context, contents, warn);
        seen.add(context);
      },
    });
  }

  return [
    { id: "l2s-teach:layout", activate: ownLayout },
    { id: "l2s-teach:tabs", activate },
  ];
};
