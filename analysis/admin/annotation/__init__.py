"""The pages for annotations, codebooks and their spreadsheets."""
