"""The pages for drawing a sample, labelling it blind and reading the agreement."""
