"""A model's stages, its file and the migration of older files."""
