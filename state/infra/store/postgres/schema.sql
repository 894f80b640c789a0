-- IF NOT EXISTS would need the right to create one, even if an administrator has made it.
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'roost') THEN
    CREATE SCHEMA roost;
  END IF;
END $$;

-- Every later format keeps these two numbers in the same place.
CREATE TABLE roost.format (
  tables  integer NOT NULL,
  records integer NOT NULL
);
INSERT INTO roost.format VALUES (0, 1);

-- A zone's row outlasts its records, so that its revision never goes back.
CREATE TABLE roost.zones (
  id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name      bytea  NOT NULL UNIQUE,
  epoch     bigint NOT NULL DEFAULT 1 + floor(random() * 2 ^ 52),
  revision  bigint NOT NULL DEFAULT 0,
  records   bigint NOT NULL DEFAULT 0,
  deletions bigint NOT NULL DEFAULT 0
);

-- A null value is a deletion, which the feed still has to tell of.
CREATE TABLE roost.records (
  zone     bigint NOT NULL,
  key      bytea  NOT NULL,
  revision bigint NOT NULL,
  value    bytea,
  PRIMARY KEY (zone, key)
);

-- The condition is always true. It keeps the planner from looking for a key with this
-- index, as it would while its statistics say that each zone has one record.
CREATE INDEX feed ON roost.records (zone, revision) WHERE revision > 0;

-- write applies edits, of distinct keys, to a zone whose lock the caller holds.
CREATE FUNCTION roost.write(zone_name bytea, keys bytea[], vals bytea[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  z roost.zones;
BEGIN
  SELECT * INTO z FROM roost.zones WHERE name = zone_name;
  IF NOT FOUND THEN
    INSERT INTO roost.zones (name) VALUES (zone_name) RETURNING * INTO z;
  END IF;

  WITH edit AS MATERIALIZED (
    SELECT e.*, (SELECT r.value IS NOT NULL FROM roost.records r WHERE r.zone = z.id AND r.key = e.key) AS was_live
    FROM unnest(keys, vals) WITH ORDINALITY e (key, value, n)
  ), written AS (
    INSERT INTO roost.records SELECT z.id, key, z.revision + n, value FROM edit WHERE value IS NOT NULL OR was_live
    ON CONFLICT (zone, key) DO UPDATE SET revision = excluded.revision, value = excluded.value
  )
  SELECT z.records + count(value) - count(*) FILTER (WHERE was_live),
         z.deletions + count(*) FILTER (WHERE value IS NULL AND was_live) - count(value) FILTER (WHERE NOT was_live)
  INTO z.records, z.deletions FROM edit;

  -- Followers read the zone again after this, which the deletions have paid for.
  IF z.deletions > greatest(1000, z.records) THEN
    DELETE FROM roost.records WHERE zone = z.id AND value IS NULL;
    z.epoch := z.epoch + 1;
    z.deletions := 0;
  END IF;
  UPDATE roost.zones SET epoch = z.epoch, revision = z.revision + cardinality(keys), records = z.records, deletions = z.deletions
  WHERE id = z.id;
END
$$;
