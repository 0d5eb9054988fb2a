-- Where the blobs are, if not in the base's folder.
ALTER TABLE base ADD blob_url text;
