"""Bodies, trials and a scripted player that the tests, benchmarks and scripts share. It is not shipped."""
