"""Functions from results to pictures. They import no Qt and compute no statistics."""
