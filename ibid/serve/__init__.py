"""REST and MCP: thin faces on one KnowledgeBase."""
