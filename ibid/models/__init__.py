"""Embedders, rerankers and OCR, and the profiles that name them."""
