import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Env, Served } from "./served.js";

/** A key of either role may use these, since they change only what its own user sees. */
export function uploadRoutes({ runtime: { uploads, settings } }: Served): Hono<Env> {
  const { maxBytes } = uploads;

  function checkSize(bytes: number): void {
    if (bytes <= maxBytes) return;
    const message = `The file is larger than ${settings.maxUploadMb} MB. Split it, or raise AGENT_MAX_UPLOAD_MB.`;
    throw new HTTPException(413, { message });
  }

  async function* limited({ body }: Request): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    // Cancelling the body would close the connection before the refusal is sent.
    for await (const piece of body?.values({ preventCancel: true }) ?? []) {
      bytes += piece.length;
      checkSize(bytes);
      yield piece;
    }
  }

  return new Hono<Env>()
    .get("/assay/uploads", async (context) => {
      const listed = await uploads.list(context.get("caller").user);
      return context.json({
        uploads: listed.map(({ name, bytes, createdAt }) => ({ name, bytes, createdAt })),
        maxBytes,
      });
    })
    .put("/assay/uploads/:name", async (context) => {
      const { req } = context;
      checkSize(Number(req.header("content-length") ?? 0));
      if (/^multipart\//i.test(req.header("content-type") ?? "")) {
        throw new HTTPException(415, { message: "Send the file's own bytes, not a form: curl -T FILE does." });
      }
      return context.json(await uploads.add(context.get("caller").user, req.param("name"), limited(req.raw)), 201);
    })
    .delete("/assay/uploads/:name", async (context) => {
      await uploads.remove(context.get("caller").user, context.req.param("name"));
      return context.json({ success: true });
    });
}
