const CODES = "stated_codes::JSON::VARCHAR[]";

/**
 * Sets the derived columns of the shipments whose `id` meets `scope`. It is services/waste/compliance.ts in SQL, and
 * a test holds the two together.
 */
export function deriveShipments(schema: string, scope: string): string {
  const columns = ["contract_id", "overweight", "undeclared", "lapsed", "compliance"];
  return `UPDATE ${schema}.shipments own SET ${columns.map((name) => `${name} = judged.${name}`)} FROM (
    WITH shipment AS NOT MATERIALIZED (
      SELECT id, producer_id, facility_id, date::DATE AS day, weight_kg, waste_code
      FROM ${schema}.shipments WHERE ${scope}),
    candidate AS (
      SELECT *, contract.rowid AS place, day < start_date::DATE AS early, day > end_date::DATE AS lapsed
      FROM (SELECT DISTINCT producer_id, facility_id, day FROM shipment)
      JOIN ${schema}.contracts contract USING (producer_id, facility_id)),
    chosen AS (
      SELECT producer_id, facility_id, day, id AS contract_id, max_weight_kg, lapsed,
        early OR status = 'suspended' AS barred, coalesce(${CODES}, []) AS declared
      FROM candidate QUALIFY 1 = row_number() OVER (
        PARTITION BY producer_id, facility_id, day
        ORDER BY early, CASE WHEN early THEN (start_date, place) END, lapsed, CASE WHEN lapsed THEN end_date END DESC,
          NOT lapsed AND status = 'active' DESC, start_date DESC, place DESC)),
    bound AS NOT MATERIALIZED (FROM shipment LEFT JOIN chosen USING (producer_id, facility_id, day)),
    composed AS (
      SELECT bound.id, true AS undeclared FROM bound JOIN ${schema}.shipment_compositions part ON shipment_id = bound.id
      WHERE NOT list_contains(declared, part.waste_code) GROUP BY ALL),
    scanned AS (
      SELECT bound.id, bool_or(waste_codes_detected IS NOT NULL) AS seen,
        bool_or(NOT matches_contract OR NOT list_has_all(declared, ${CODES})) AS mismatched
      FROM bound JOIN ${schema}.shipment_loads ON shipment_id = bound.id GROUP BY ALL)
    SELECT id, contract_id, (weight_kg > max_weight_kg) IS TRUE AS overweight, lapsed IS TRUE AS lapsed,
      undeclared IS TRUE AS undeclared,
      CASE WHEN contract_id IS NULL THEN 'uncovered'
        WHEN weight_kg > max_weight_kg OR undeclared OR lapsed OR barred OR mismatched
          OR NOT list_contains(declared, waste_code) THEN 'non-compliant'
        WHEN seen THEN 'compliant' ELSE 'unverified' END AS compliance
    FROM bound LEFT JOIN composed USING (id) LEFT JOIN scanned USING (id)
  ) judged WHERE own.id = judged.id`;
}

/** Waste types that differ only in case are one, spelled as it first was, just as the analytics tool counts them. */
export const deriveWasteTypes = (schema: string): string =>
  `UPDATE ${schema}.shipments own SET waste_type = spelling FROM (
     SELECT stated_type, arg_min(stated_type, place) OVER (PARTITION BY lower(stated_type)) AS spelling
     FROM (SELECT stated_type, min(rowid) AS place FROM ${schema}.shipments GROUP BY ALL)
   ) named WHERE own.stated_type = named.stated_type AND own.waste_type != spelling`;

export const deriveContaminants = (schema: string): string =>
  `UPDATE ${schema}.contaminants own SET facility_id = shipment.facility_id FROM ${schema}.shipments shipment
   WHERE stated_facility IS NULL AND shipment.id = own.shipment_id AND own.facility_id IS DISTINCT FROM shipment.facility_id`;

/** A record that gives no number of active contracts is stored with 0, so a 0 gives way to the contracts themselves. */
export const deriveProducers = (schema: string): string =>
  `UPDATE ${schema}.waste_producers own SET active_contracts = (
     SELECT count(*) FROM ${schema}.contracts WHERE producer_id = own.id AND status = 'active'
   ) WHERE coalesce(stated_contracts, 0) = 0`;
