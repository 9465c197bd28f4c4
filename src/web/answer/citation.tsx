import type { Citation } from "../../../state/evidence.js";

/** The address comes from data, so only http and https become links. */
export function CitationView({ citation: { id, title, url } }: { citation: Citation }) {
  return (
    <>
      <span class="quiet">[{id}]</span>{" "}
      {url && /^https?:\/\//i.test(url) ? (
        <a href={url} target="_blank" rel="noopener noreferrer">
          {title}
        </a>
      ) : (
        title
      )}
    </>
  );
}
