"""t-SNE on bare arrays: which rows attract each other, how all repel, and the descent that balances the two."""
