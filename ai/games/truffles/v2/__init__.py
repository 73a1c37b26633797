"""The bots of version 2: learned judgement, on the knowledge and the script of version 1."""
