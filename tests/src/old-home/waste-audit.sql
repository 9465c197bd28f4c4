-- waste-audit.sqlite as commit eace528 wrote it. A later release must open it, so never edit it.
PRAGMA user_version = 2;
CREATE TABLE "entries" ("number" integer primary key autoincrement, "at" text not null, "store" text not null, "user" text not null, "route" text not null, "key" text, "outcome" text not null, "record_id" text, "written" text not null, "part_of" integer);
INSERT INTO "entries" VALUES (1, '2025-11-03T12:00:00.000Z', 'waste.sqlite', 'local', 'question', 'b454da1e885e072d-92adb72497689d39', 'done', 'S14', '{"action":"update","kind":"shipments","id":"S14","before":{"id":"S14","facility_id":"F1","producer_id":"P1","date":"2025-09-02","status":"pending","weight_kg":800,"has_contaminants":false,"waste_type":"glass","carrier":"Otter Haulage"},"after":{"id":"S14","facility_id":"F1","producer_id":"P1","date":"2025-09-02","status":"rejected","weight_kg":800,"has_contaminants":false,"waste_type":"glass","carrier":"Otter Haulage"}}', NULL);
CREATE INDEX "entries_key" on "entries" ("store", "key");
CREATE INDEX "entries_outcome" on "entries" ("store", "outcome");
CREATE INDEX "entries_record" on "entries" ("record_id");
CREATE INDEX "entries_part" on "entries" ("part_of", "store", "outcome");
