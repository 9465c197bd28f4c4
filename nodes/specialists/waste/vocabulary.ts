import type { Term } from "../../../state/catalogue.js";
import type { Filter, Literal } from "../../../state/query.js";
import type { Settings } from "../../../state/settings.js";
import type { Kind } from "../../../state/waste.js";

/** Phrases with commas between them, and what they name: the table, a column, a condition, or the rows that meet one. */
type Entry = [phrases: string, meaning?: string | Filter, noun?: "noun"];

const LEVELS = ["low", "medium", "high", "critical"];

const is = (column: string, value: Literal): Filter => ({ column, op: "=", value });
const above = (column: string, value: number): Filter => ({ column, op: ">", value });

function atLeast(column: string, lowest: string, levels = LEVELS): Filter {
  const value = levels.slice(levels.indexOf(lowest));
  return value.length > 1 ? { column, op: "in", value } : is(column, lowest);
}

/** Every way to take one phrase from each list. */
const each = (...lists: string[]): string =>
  lists
    .map((list) => list.split(","))
    .reduce((starts, ends) => starts.flatMap((start) => ends.map((end) => `${start} ${end}`.trim())))
    .join();

const ITS = ",the,its,their";
const OVER = "over,above,exceed,exceeded,exceeding,heavier than";
const BREACH = "violate,violated,violating,breach,breached,breaching,break,broke,in breach of,in violation of";
const ATTENTION = ",and need attention,and needing attention";

const facilities = ({ nearCapacityPercent }: Settings): Entry[] => [
  [each(",waste", "facility,site,plant,center,centre")],
  ["city,town", "location"],
  ["facility load,site load,fill", "current_load_tons"],
  // Either may be meant, so this is asked back.
  ["hold", "current_load_tons"],
  ["hold,can hold", "capacity_tons"],
  [each(",capacity", "utilisation,utilization", ",rate"), "utilisation_percent"],
  ["capacity usage,fill level,how full,full", "utilisation_percent"],
  [each("spare,remaining,available,unused", "capacity"), "free_capacity_tons"],
  [
    "can still take,spare room,room to spare,capacity left,room left,space left,free space,headroom",
    "free_capacity_tons",
  ],
  ["accept,accepting", "accepted_waste_types"],
  ["refuse,refusing,reject", "rejected_waste_types"],
  ["opening hours,opening times", "operating_hours"],
  [
    each("near,nearing,close to,approaching,almost at,nearly at,at or near", "capacity,full capacity", ATTENTION),
    above("utilisation_percent", nearCapacityPercent),
  ],
  ["almost full,nearly full", above("utilisation_percent", nearCapacityPercent)],
  [`overloaded,overfull,${each("over,above,exceed,exceeding", ITS, "capacity")}`, above("utilisation_percent", 100)],
];

const CONTRACTS: Entry[] = [
  ["agreement,waste contract,under contract"],
  [`${each("expiry,expiration", ",date")},expire,expiring,expired,run out,running out,up for renewal`, "end_date"],
  ["signed,began,begin", "start_date"],
  [`limit,${each("max,maximum,allowed,contract,contracted", "weight")},contract limit`, "max_weight_kg"],
  ["declare,declared,declared waste codes,declared waste types,cover,allow", "waste_types_declared"],
  ["lapsed", is("status", "expired")],
  // The contracts themselves, rather than the count that a producer's record states.
  ["active contract", is("status", "active"), "noun"],
];

const SHIPMENTS: Entry[] = [
  [each(",waste", "shipment,delivery,consignment")],
  ["haulier,hauler,transporter,transport company,who carried,who hauled,who transported", "carrier"],
  ["material,waste stream,type of waste,kind of waste,waste category", "waste_type"],
  [each("what waste", "do,does,did"), "waste_type"],
  ["tonnage,waste,amount of waste,volume,waste volume,throughput", "weight_kg"],
  [each("with,had,have,showing,for,because of,due to", "contamination"), is("has_contaminants", true)],
  ["clean", is("has_contaminants", false)],
  ["rejection", is("status", "rejected"), "noun"],
  ["reject,rejecting,turned away,turn away,refused", is("status", "rejected")],
  ["en route,on the way,on their way,on the road", is("status", "in_transit")],
  ["uninspected", { not: { related: "inspections" } }],
  ["over weight,too heavy", is("overweight", true)],
  [
    each(OVER, ITS, "contract,contracted,allowed,permitted", "limit,weight,weight limit,maximum,max weight"),
    is("overweight", true),
  ],
  [
    each(OVER, ITS, "limit,weight limit,max weight,maximum weight", ",in their contract,of their contract"),
    is("overweight", true),
  ],
  [each("undeclared", "waste,code,waste code,material"), is("undeclared", true)],
  [each("code,waste code", "not declared in,outside,not in,not covered by", ITS, "contract"), is("undeclared", true)],
  [
    each("code,waste code", ",that", "the,its,their", "contract", "doesn't,does not", "declare,cover,allow"),
    is("undeclared", true),
  ],
  [each("after", ITS, "contract", "ended,expired,had ended,had expired,end date"), is("lapsed", true)],
  [each("after the end", ",date", "of", ITS, "contract"), is("lapsed", true)],
  [each("on,under,against", ",a,an", "expired,lapsed", "contract"), is("lapsed", true)],
  [
    `noncompliant,out of compliance,${each(BREACH, `${ITS},a`, "contract", ",terms")}`,
    is("compliance", "non-compliant"),
  ],
  [`${each(",contract,compliance", "violation,breach")},compliance issue`, is("compliance", "non-compliant"), "noun"],
];

const contaminants = ({ highRiskLevel, hclThreshold }: Settings): Entry[] => [
  ["incident,contamination incident,contamination event,detection,pollutant"],
  [`${each("what", "was,has been", "found,detected")},${each("what did", "we,they", "find,detect")}`],
  [
    "substance,contaminant type,contamination type,type of contamination,type of contaminant,kind of contaminant",
    "type",
  ],
  ["severity", "risk_level"],
  ["explosive", is("explosive_level", "high")],
  ["high risk", atLeast("risk_level", highRiskLevel)],
  [
    each("hcl,hcl level", "above,over,exceeding", ",the", ",acceptable,safe", "threshold,limit"),
    atLeast("hcl_level", hclThreshold, LEVELS.slice(0, -1)),
  ],
];

const INSPECTIONS: Entry[] = [
  ["result,outcome,inspection result,inspection outcome", "status"],
  ["inspection time", "duration_minutes"],
  ["failed,fail,failing,reject,rejecting", is("status", "rejected")],
  ["failure,inspection failure,rejection", is("status", "rejected"), "noun"],
  ["passed,pass,passing", is("status", "accepted")],
  [each(",need,needing,needed,require,requiring,required", ",a", "follow up,followup"), is("follow_up_required", true)],
];

const LOADS: Entry[] = [
  ["waste load,scan,camera scan,load scan"],
  [each("match,matched,matching", ITS, "contract"), is("matches_contract", true)],
  ["mismatched,mismatching", is("matches_contract", false)],
  ["mismatch,contract mismatch,load mismatch", is("matches_contract", false), "noun"],
];

export function vocabulary(settings: Settings): Term[] {
  const tables: Record<Kind, Entry[]> = {
    facilities: facilities(settings),
    waste_producers: [["producer,customer,client,generator"]],
    contracts: CONTRACTS,
    shipments: SHIPMENTS,
    contaminants: contaminants(settings),
    inspections: INSPECTIONS,
    shipment_compositions: [
      ["made of,made up of,composed of,contents"],
      [each("contain,contained,containing", "code,waste code"), "waste_code"],
    ],
    shipment_loads: LOADS,
  };
  return Object.entries(tables).flatMap(([table, entries]) =>
    entries.map(([phrases, meaning, noun]) => ({
      phrases: phrases.split(","),
      table,
      ...(typeof meaning === "string" ? { column: meaning } : meaning && { filter: meaning }),
      ...(noun && { noun: true }),
    })),
  );
}
