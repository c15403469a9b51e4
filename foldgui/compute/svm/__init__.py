"""The support vector machine: kernels, the dual problem and its solver."""
