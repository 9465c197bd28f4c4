import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";
import { Building } from "./building.js";
import { Corrections } from "./catalogue.js";
import { LIMITS } from "./limits.js";
import { McpServers } from "./mcp-servers.js";
import { SEARCH_SETTINGS } from "./search-settings.js";
import { SERVER_SETTINGS } from "./server-settings.js";

export const Tone = z.enum(["professional", "technical", "casual"]);
export type Tone = z.infer<typeof Tone>;

const style = {
  format: z.enum(["plain", "markdown", "json"]),
  tone: Tone,
  maxLength: z.number().int().min(20),
  qualityThreshold: z.number().min(0).max(10),
  maxRetries: z.number().int().min(0).max(LIMITS.retries),
  outlierThreshold: z.number().positive(),
  minConfidence: z.number().min(0).max(1),
};

/** All that a single run may set: never a path, an address or a key. */
export const RunContext = z.object(style).partial();
export type RunContext = z.infer<typeof RunContext>;

export const Style = z.object(style);
export type Style = z.infer<typeof Style>;

const ChatModel = z.custom<BaseChatModel>(
  (value) => typeof value === "object" && value !== null && "invoke" in value,
  "Expected provider:id or a LangChain chat model",
);

/** `provider:id,provider:id`, a LangChain chat model, or a list of either: tried in order. */
const ModelChain = z.union([z.string(), ChatModel, z.array(z.union([z.string(), ChatModel]))]).optional();

function isTimeZone(zone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: zone }));
  } catch {
    return false;
  }
}

const address = z.url({ protocol: /^https?$/, error: "Expected an http or https address" });
/** It travels in a header or an address. */
const secret = z
  .string()
  .regex(/^[ -~]+$/, "Expected one line of ASCII")
  .optional();

const count = (fallback: number) => z.number().int().min(1).default(fallback);

export const Settings = z.strictObject({
  home: z.string().min(1).default(".assay"),
  data: z.array(z.string().min(1)).default([]),
  catalogue: Corrections.default({}),
  /** Modules whose default export is a specialist. */
  specialists: z.array(z.string().min(1)).default([]),
  timeZone: z
    .string()
    .refine(isTimeZone, "Expected a time zone such as Europe/Berlin")
    .default(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
  offline: z.boolean().default(false),
  ...SERVER_SETTINGS,

  /** Where waste records live, instead of in `home`. At most one of these. Null outranks an address set elsewhere. */
  mongodbUrl: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\//, "Expected an address that starts with mongodb://")
    .nullish(),
  wasteApiUrl: address.nullish(),
  /** Sent to that API. */
  wasteApiKey: z.string().min(1).optional(),
  nearCapacityPercent: z.number().positive().default(90),
  /** The lowest level that counts as high-risk, and as HCl above its threshold. */
  highRiskLevel: z.enum(["medium", "high", "critical"]).default("high"),
  hclThreshold: z.enum(["medium", "high"]).default("high"),

  /** Null outranks an address set elsewhere. */
  influxUrl: address.nullish(),
  /** A database of 1.x or 3, or a bucket of 2.x. */
  influxDatabase: z.string().min(1).optional(),
  influxToken: secret,
  influxUsername: z.string().min(1).optional(),
  influxPassword: z.string().min(1).optional(),

  /** Where the team is: the place of a question on the weather that names none. Null outranks one set elsewhere. */
  place: z.string().min(1).nullish(),
  /** Open-Meteo's own hosts unless given: the free ones, or with a key those for customers. */
  geocodingUrl: address.optional(),
  forecastUrl: address.optional(),
  archiveUrl: address.optional(),
  openMeteoKey: secret,

  crossrefUrl: address.default("https://api.crossref.org"),
  /** Sent to Crossref, which then allows more requests. */
  contactEmail: z.email().optional(),
  elsevierUrl: address.default("https://api.elsevier.com"),
  elsevierKey: secret,
  elsevierToken: secret,
  arxivUrl: address.default("https://export.arxiv.org"),
  arxivTextUrl: address.default("https://arxiv.org"),

  mcpServers: McpServers.default({}),

  /** Where people and episodes live, instead of beside the threads. Null outranks an address set elsewhere. */
  neo4jUrl: z
    .string()
    .regex(/^(neo4j|bolt)(\+ss?c?)?:\/\//, "Expected an address that starts with neo4j:// or bolt://")
    .nullish(),
  neo4jUsername: z.string().min(1).default("neo4j"),
  neo4jPassword: z.string().min(1).optional(),
  neo4jDatabase: z.string().min(1).optional(),

  wikivoyageUrl: address.default("https://en.wikivoyage.org"),
  restCountriesUrl: address.default("https://api.restcountries.com"),
  restCountriesKey: secret,
  tavilyUrl: address.default("https://api.tavily.com"),
  tavilyKey: secret,

  /** False keeps nothing beyond a thread. `read` uses the definitions that are kept, and changes nothing. */
  memory: z.union([z.boolean(), z.literal("read")], "Expected true, false or read").default(true),
  /** The most earlier questions that one recall gives. */
  memoryItems: count(5),
  ...SEARCH_SETTINGS,

  /** For the heat estimate. Each of `rooms` outranks what is given for all. */
  building: Building.extend({ rooms: z.record(z.string(), Building).optional() }).default({}),

  modelName: ModelChain,
  plannerModel: ModelChain,
  writerModel: ModelChain,
  judgeModel: ModelChain,
  /** Describes the images in a chat export. No other model is sent one. */
  visionModel: ModelChain,
  temperature: z.number().min(0).max(2).optional(),
  maxTokens: count(4096),
  /** How long a model's reply is reused. 0 turns the cache off, for outside services too. */
  cacheSeconds: z.number().min(0).default(86_400),
  planner: z.enum(["auto", "rules", "model"]).default("auto"),
  writer: z.enum(["auto", "template", "model"]).default("auto"),
  /** Lets the writer's model add insights, for one more call. */
  modelInsights: z.boolean().default(false),

  format: style.format.default("plain"),
  tone: style.tone.default("professional"),
  maxLength: style.maxLength.default(2000),
  /** `maxLength` holds for each part of an answer, and not for the whole. True unless a `maxLength` is given. */
  lengthPerPart: z.boolean().default(false),
  qualityThreshold: style.qualityThreshold.default(7),
  maxRetries: style.maxRetries.default(2),
  outlierThreshold: style.outlierThreshold.default(2),
  minConfidence: style.minConfidence.default(0.7),

  maxConcurrency: count(5),
  timeoutMs: count(30_000),
  maxAttempts: count(3),
  backoffMs: count(250),
  breakerFailures: count(3),
  breakerResetMs: count(30_000),
  failFast: z.boolean().default(false),
  /** The most rows of one result, or of one scan of a source that is not a file. */
  maxRows: count(1_000_000),
});
export type Settings = z.infer<typeof Settings>;
export type SettingsInput = z.input<typeof Settings>;
