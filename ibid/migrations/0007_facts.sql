-- A document's facts are worked out when it is published, so a waiting file has none.
UPDATE waiting SET data = data - 'read_facts';
