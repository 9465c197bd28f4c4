import { counted } from "../../../services/text/prose.js";
import { EXIT } from "../exit.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";
import { section, spaced } from "../view/text.js";

export const deleteChat: Run = ([channel = "", message_id], flags, terminal) =>
  Session.use({ flags, terminal }, async ({ assay }) => {
    const deletion = await assay.deleteChat(message_id === undefined ? { channel } : { channel, message_id });
    const { deleted, warnings } = deletion;
    const said = `Deleted ${counted(deleted, "message")}, with all that came from ${deleted === 1 ? "it" : "them"}.`;
    if (flags.json) terminal.printJson(deletion);
    else terminal.print(spaced([[said], section("Warnings", warnings, terminal.width)]));
    return warnings.length > 0 ? EXIT.incomplete : 0;
  });
