"""The shortened words in journals' names, whose full stops end no sentence."""

ABBREVIATIONS = """Acad Adv Am Annu Appl Astron Astrophys Biol Chem Clin Commun Comput Condens Conf Econ Engl Environ
    Eur Front Genet Geophys Int Intell Lett Mach Mater Math Mech Med Mol Nat Natl Neurosci Nucl Opt Phys Proc Psychol
    Res Rev Sci Soc Stat Symp Syst Technol Theor Trans""".split()
