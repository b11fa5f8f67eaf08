"""Words that captioners use, in English, Spanish, French, Italian, Portuguese, German and Indonesian.

Position and capitals decide most cases, in any language. These lists settle the rest.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


SOUNDS = _words("""
    applause laughter laughs laughing laugh chuckles giggles music cheers cheering claps clapping sighs sigh
    gasps gasp coughs coughing clears_throat singing sings humming whispers whispering shouts shouting screams
    crying sobs sniffs groans beep beeps bleep buzzer ringing noise noises sound sounds silence pause video
    audio recording crosstalk exhales inhales whistles snaps snapping drum_roll drums drumbeats
    aplausos aplauso risas risa música vítores ovación suspiro suspira exhalación ríe tos silbido silbidos
    ruido sonido sonidos silencio pausa vídeo gritos canta cantando
    applaudissements rires rire musique acclamations ovation soupir soupire toux bruit bruits
    vidéo cris chante
    applausi applauso risate risata ride musica sospiro sospira tosse rumore rumori suono suoni silenzio urla
    risos riso risadas palmas vivas ruído barulho som sons silêncio
    applaus beifall gelächter lachen lacht musik jubel seufzt
    tepuk_tangan tawa tertawa sorakan
""")

# What may stand beside a sound: "(applause ends)", "(fin de la musique)".
SOUND_QUALIFIERS = _words("""
    ends continues stops starts playing plays audience crowd more loud soft and
    fin fim fine final de del della degli delle des du da do dos das la las los siguen más y et e
""")

UNHEARD = _words("""
    unclear inaudible unintelligible indistinct indistinguishable ininteligible inintelligible
    incomprensible incompréhensible incomprensibile inudibile inaudível ininteligível incompreensível
    unverständlich tidak_jelas
""")

CREDITS = _words("""
    transcriber transcription transcript translator translation reviewer review subtitles captions
    transcriptor transcriptora transcripción traductor traductora traducción revisor revisora revisión
    subtítulos
    transcripteur transcriptrice traducteur traductrice traduction relecteur relectrice relecture réviseur
    révision sous-titres sous-titrage
    trascrittore trascrittrice trascrizione traduttore traduttrice traduzione revisore revisione sottotitoli
    transcritor transcritora transcrição tradutor tradutora tradução revisão legendas legenda
    transkription übersetzung übersetzer lektorat untertitel
    penerjemah peninjau
""")

# What stands before "by" in a credit, besides the words above.
CREDITED_WORK = _words("""
    transcribed translated reviewed subtitled captioned captioning synced sync
    transcrito traducido revisado subtitulado transcrit traduit relu sous-titré
    trascritto tradotto revisionato traduzido legendado übersetzt diterjemahkan
""")

ROLES = _words("""
    host moderator interviewer narrator announcer speaker presenter audience audience_member man woman boy
    girl guy child voice video recording student
    presentador presentadora moderador moderadora entrevistador entrevistadora narrador narradora público
    audiencia hombre mujer niño niña voz
    animateur animatrice présentateur présentatrice modérateur narrateur narratrice journaliste public homme
    femme enfant voix
    presentatore presentatrice conduttore conduttrice moderatore intervistatore narratore pubblico uomo donna
    bambino bambina voce
    apresentador apresentadora plateia homem mulher criança
    moderatorin sprecher sprecherin publikum mann frau stimme
    pembawa_acara penonton
""")

# Words that open a spoken sentence before a colon, and so name no speaker.
OPENERS = _words("""
    one two three four five first second third fourth next last finally fact myth question answer problem
    solution result example note remember imagine listen look think warning lesson rule step number tip reason
    conclusion translation meaning yes no ok okay so and but now well again also plus the a an in on at for to
    from dear hello my our
    uno dos tres primero segundo tercero pregunta respuesta problema resultado ejemplo
    recuerden imaginen pensé
    dije dijo dice digo pues bueno sí y pero en el la los las
    un deux trois premièrement deuxièmement réponse problème résultat exemple attention imaginez bref oui non
    et mais le les
    due tre primo secondo terzo domanda risposta risultato esempio attenzione ricordate pensate ecco allora
    cioè dico disse sì e ma il
    um dois três primeiro terceiro pergunta resposta exemplo atenção falei pensei então sim não mas em o
    erstens zweitens drittens frage antwort beispiel ja nein und aber der die das
    pertama kedua ketiga contoh ingat jadi
""")
