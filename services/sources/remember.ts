/** Does `work` once for each key. A failure is not remembered. */
export function remember<T>(memory: Map<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const found =
    memory.get(key) ??
    work().catch((error) => {
      memory.delete(key);
      throw error;
    });
  memory.set(key, found);
  return found;
}
