import { useLayoutEffect, useState } from "preact/hooks";

/** The whole window takes files. Dragged text is left to the browser. */
export function DropZone({ onFiles }: { onFiles(files: File[]): void }) {
  const [over, setOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (name: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event);
      };
      addEventListener(name, listener, { signal: listening.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      onFiles([...(dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, [onFiles]);
  return over ? <div class="drop-zone">Drop to add it to your files</div> : null;
}
