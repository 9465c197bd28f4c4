/** Opens on first use, and again on the next if that failed. Closing what was never opened does nothing. */
export function onFirstUse<T extends { close(): Promise<void> }>(make: () => Promise<T>) {
  let opening: Promise<T> | undefined;
  return {
    isOpen: () => opening !== undefined,
    open(): Promise<T> {
      opening ??= make().catch((error: unknown) => {
        opening = undefined;
        throw error;
      });
      return opening;
    },
    async close(): Promise<void> {
      const opened = await opening?.catch(() => undefined);
      opening = undefined;
      await opened?.close();
    },
  };
}
