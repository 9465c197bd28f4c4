/** Makes something once. A failure is not kept, so the next use tries again. */
export function onFirstUse<T>(make: () => Promise<T>) {
  let made: Promise<T> | undefined;
  const forget = () => {
    made = undefined;
  };
  return {
    get(): Promise<T> {
      made ??= make().catch((error: unknown) => {
        forget();
        throw error;
      });
      return made;
    },
    /** What was made, if anything. */
    ifMade: async () => made?.catch(() => undefined),
    forget,
  };
}
