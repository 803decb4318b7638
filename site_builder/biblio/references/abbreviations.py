"""The shortened words in journals' names, whose full stops end no sentence."""

ABBREVIATIONS = """Acad Adv Am Anal Angew Annu Appl Artif Astron Astrophys Atmos Behav Biochem Biol Catal Chem Clin Cogn
    Commun Comput Condens Conf Ecol Econ Engl Environ Eur Evol Front Genet Geol Geophys Immunol Inf Int Intell Lett Mach
    Magn Mater Math Mech Med Microbiol Mol Nat Natl Neurosci Nucl Opt Org Phys Physiol Proc Psychol Res Rev Sci Soc Stat
    Symp Syst Technol Theor Trans""".split()
