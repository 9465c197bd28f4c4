/** The runtime, telling `at` before and after each write of an ingest: "before graph", "after facts" and so on. */
export function watchWrites(runtime, at) {
  const watched = (target, method, nameOf) =>
    Object.assign(Object.create(target), {
      async [method](...args) {
        await at(`before ${nameOf(...args)}`);
        const result = await target[method](...args);
        await at(`after ${nameOf(...args)}`);
        return result;
      },
    });
  const spaces = (store, method, name) => ({
    ...store,
    space: (space) => watched(store.space(space), method, () => name),
  });
  const chat = watched(
    watched(runtime.chat, "save", () => "messages"),
    "keep",
    () => "wiki",
  );
  chat.outbox = async () => {
    const outbox = await runtime.chat.outbox();
    return outbox && watched(outbox, "record", ({ task }) => task);
  };
  return {
    ...runtime,
    chat,
    search: spaces(runtime.search, "put", "index"),
    relationships: spaces(runtime.relationships, "write", "graph"),
  };
}
