-- Over a chunk set's windows and their vectors, which nothing short of embedding them again could check otherwise.
-- Earlier sets have none.
ALTER TABLE embedded ADD checksum bigint;

CREATE FUNCTION window_checksum(ordinal integer, key bigint, embedding halfvec) RETURNS bigint LANGUAGE sql STABLE
RETURN ('x' || encode(sha256(int4send(ordinal) || int8send(key) || halfvec_send(embedding)), 'hex'))::bit(64)::bigint;
