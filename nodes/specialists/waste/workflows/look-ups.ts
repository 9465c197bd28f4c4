import { z } from "zod";
import { findPeriods } from "../../../../services/time/periods.js";
import { contractOf } from "../../../../services/waste/compliance.js";
import { MOST } from "../../../../services/waste/tools/tool.js";
import type { WasteRecord } from "../../../../state/waste.js";
import { type Request, type Scene, Unsure } from "./request.js";
import { findTarget, idsOf, rowsOf, type Target } from "./targets.js";
import { form } from "./wording.js";

const ASK =
  "(?:(?:tell|show|give|get|fetch|find|pull up|display|generate|run|create|make|prepare|produce|write|see|what (?:is|are)|what's|(?:i|we) (?:want|need))(?: me| us)? )?";
const SOME = "(?:(?:an?|the|all|full|complete|whole|more|of) )*";
const TARGET = "(?<target>.+?)";
const FACTS =
  "(?:everything(?: (?:you|we) (?:know|have)| there is(?: to know)?)?|details?|info|information|summary|overview|story|profile)";

const DETAILS = [
  `${ASK}${SOME}${FACTS} (?:about|on|of|for|regarding) ${TARGET}`,
  `${ASK}${SOME}${TARGET}(?:'s)? (?:(?:full )?details|in (?:full|detail|full detail)|with (?:all )?(?:its |the )?details)`,
  `(?:tell (?:me|us) (?:all |more )?about|what (?:do (?:we|you) (?:know|have)|can you tell me) (?:about|on)|describe|look up|summari[sz]e|what happened (?:to|with)) ${TARGET}`,
].map(form);

const CONTRACT = "(?:(?:its|the|their) )?(?:producer's )?contracts?(?: terms| limits)?";
const KEEPS = `(?:(?:contract[ -])?compliant|in compliance|non[ -]?compliant|(?:within|(?:compliant|in compliance|in line|ok|okay) with|covered by|in breach of|valid under) ${CONTRACT})`;
const BEHAVES = `(?:compl(?:y|ies)(?: with ${CONTRACT})?|(?:match|meet|violate|breach|break|follow|respect|satisfy|keep to|stay within|conform to)(?:e?s)? ${CONTRACT})`;
const COMPLIANCE = "(?:contract )?compliance(?: (?:report|status|check|record|rate|summary))?";

const CHECKS = [
  `(?:is|was|are|were|(?:check|tell me) (?:if|whether)) ${TARGET}(?: is| was)? ${KEEPS}`,
  `(?:does|did|(?:check|tell me) (?:if|whether)) ${TARGET} ${BEHAVES}`,
  `(?:validate|check|verify) ${TARGET} (?:against ${CONTRACT}|for ${COMPLIANCE})`,
  `validate ${TARGET}`,
  `why (?:is|was) ${TARGET} (?:not |non[ -]?)compliant`,
  `how compliant (?:is|was|has) ${TARGET}(?: been)?`,
  `(?:check |${ASK})${SOME}(?:producer )?${COMPLIANCE} (?:for|of|on) ${TARGET}`,
  `(?:check |${ASK})${SOME}${TARGET}(?:'s?)? ${COMPLIANCE}`,
].map(form);

const EVERY_PRODUCER = form(
  `${ASK}${SOME}(?:(?:waste )?producers?'?s? ${COMPLIANCE}|(?:contract )?compliance report|${COMPLIANCE} (?:for|of|by|per) (?:all |each |every |the |our )*(?:waste )?producers?)`,
);
const LIKEWISE = form(`(?:(?:what|how) about |(?:the )?same for |for )?${TARGET}`);
const Earlier = z.object({ lookUp: z.enum(["details", "check"]) });

export async function readLookUp(text: string, scene: Scene): Promise<Request | undefined> {
  const earlier = Earlier.safeParse(scene.previous).data?.lookUp;
  const followUp = (lookUp: string) => (earlier === lookUp ? [LIKEWISE] : []);
  const described = await targetOf([...DETAILS, ...followUp("details")], text, scene);
  if (described) return details(described, scene);
  const checked = await targetOf([...CHECKS, ...followUp("check")], text, scene);
  if (checked?.kind === "shipments") {
    const calls = idsOf(checked).map((shipment_id) => ({
      tool: "shipments_validate_against_contract",
      params: { shipment_id },
    }));
    return { calls, about: rowsOf(checked), lookUp: "check" };
  }
  if (checked) return report(checked, {});
  if (!/compl[iy]/i.test(text)) return undefined;
  const { rest, period } = withoutPeriod(text, scene);
  if (EVERY_PRODUCER.test(rest))
    return (await scene.open()) && { calls: [{ tool: "producers_get_compliance_report", params: period }] };
  const producer = await targetOf(CHECKS, rest, scene);
  return producer && report(producer, period);
}

async function targetOf(forms: RegExp[], text: string, scene: Scene): Promise<Target | undefined> {
  for (const pattern of forms) {
    const words = pattern.exec(text)?.groups?.target;
    const target = words && (await findTarget(words, scene));
    if (target) return target;
  }
  return undefined;
}

function withoutPeriod(text: string, scene: Scene): { rest: string; period: Record<string, string> } {
  const [found, other] = findPeriods(text, scene);
  if (!found || other) return { rest: text, period: {} };
  if (found.problem) throw new Unsure(found.problem);
  const before = text.slice(0, found.start).replace(/,? (?:(?:for|in|during|over|of) )?(?:the )?$/i, "");
  const { from, to } = found.value;
  const period = { ...(from && { date_from: from }), ...(to && { date_to: to }) };
  return { rest: (before + text.slice(found.end).replace(/^'s/, "")).trim(), period };
}

function report(target: Target, period: Record<string, string>): Request | undefined {
  if (target.kind !== "waste_producers") return undefined;
  const calls = idsOf(target).map((producer_id) => ({
    tool: "producers_get_compliance_report",
    params: { producer_id, ...period },
  }));
  // "And P2?" would lose the period, so it is not read after one.
  return { calls, about: rowsOf(target), ...(Object.keys(period).length === 0 && { lookUp: "check" }) };
}

/** Several records are a list, which a query gives. */
async function details(target: Target, scene: Scene): Promise<Request | undefined> {
  const [record, other] = target.records;
  if (!record || other) return undefined;
  const related = "has_contaminants" in record ? await aroundShipment(record, scene) : [];
  return {
    calls: [{ tool: `${target.kind}_get`, params: { id: record.id } }, ...related],
    about: rowsOf(target),
    lookUp: "details",
  };
}

async function aroundShipment(shipment: WasteRecord<"shipments">, scene: Scene): Promise<Request["calls"]> {
  const { id, facility_id, producer_id } = shipment;
  const waste = await scene.open();
  const contracts = await waste?.store.list("contracts", [{ field: "facility_id", test: "in", values: [facility_id] }]);
  const contract = contractOf(shipment, contracts?.records ?? [], scene.timeZone);
  const get = (kind: string, id?: string) => (id ? [{ tool: `${kind}_get`, params: { id } }] : []);
  const list = (kind: string, by = "shipment_id") => ({ tool: `${kind}_list`, params: { [by]: [id], limit: MOST } });
  return [
    ...get("facilities", facility_id),
    ...get("waste_producers", producer_id),
    ...get("contracts", contract?.id),
    { tool: "shipments_validate_against_contract", params: { shipment_id: id } },
    list("inspections"),
    list("contaminants", "shipment_ids"),
    list("shipment_compositions"),
    list("shipment_loads"),
  ];
}
