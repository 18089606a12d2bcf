"""Coin-turning games: the values of lone heads, and how heads combine on a line and a grid."""
