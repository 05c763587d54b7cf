"""What the predictors are called, for those who need no more of them."""

PREDICTORS = ("consensus", "clami", "clami+", "powerlaw", "cla", "kmeans", "xmeans", "size")
