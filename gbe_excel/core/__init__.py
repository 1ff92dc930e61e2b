"""What every stage shares: the ratings, their nouns and provenance, and the stored format."""
