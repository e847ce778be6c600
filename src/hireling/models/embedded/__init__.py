"""Models that run on this machine, in llama.cpp: the default one, and any GGUF file."""
