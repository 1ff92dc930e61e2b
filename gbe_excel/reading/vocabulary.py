"""The words that the reader knows. They only add weight to what a table's structure shows."""

import unicodedata

_TYPOGRAPHY = str.maketrans("‐‑‒–—―−⁄łŁøØıđ", "-------/lLoOid", "’‘`´\ufe0f\u200b\ufeff")


def plain(text: str) -> str:
    """The form in which words are kept: lower case, without accents or apostrophes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("½", " 1/2")).translate(_TYPOGRAPHY)
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = " ".join(text.replace("'", "").casefold().split())
    return text.rstrip(".!") or text


def _words(text: str) -> frozenset[str]:
    return frozenset(word if word.isascii() else plain(word) for word in text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(map(plain, text.split(",")))


# In a cell.

NOT_RATED = _phrases(
    r"""?, ??, ???, ., na, n/a, n.a, n\a, #n/a, #na, <na>, nan, null, \n, none, nil, blank, (blank), empty,
    missing, unknown, unseen, unwatched, unread, unrated, nr, n/r, ns, n/s, dns, dnw, dnr, dnf, tbd, skip,
    skipped, pass, coi, conflict, recused, self, absent, abs, no rating, no opinion, no answer,
    no response, no idea, not applicable,
    not available, not sure, unsure, dont know, do not know, i dont know, idk, dont remember, cant remember,
    cant say, unfamiliar, unfamiliar (n/a), prefer not to say, prefer not to answer, want to see,
    want to watch, to watch, to read, pas vu, non vu, nicht gesehen, no vista, no visto, no la he visto,
    no la vi, nao vi, nao assisti, non visto, niet gezien, brak oceny, keine angabe, no aplica, ns/nc,
    absente, abwesend, ausente, assente, afwezig, 欠席, 缺席, not yet, i havent, i have not, i have no idea"""
)
# "Haven't seen it" is a denial and then a verb; any few words may follow.
DENIALS = _words("not never havent hasnt hadnt didnt dont cant cannot no havnt yet")
LEADING_WORDS = _words("i ive have has had did do can na n a sorry")
JOINING_WORDS = _words("yet ever even been to")
SEEING_VERBS = _words(
    """seen see saw watch watched read heard rate rated view viewed finish finished attend attended play
    played try tried taste tasted listen listened visit visited use used eaten taken"""
)

# Five steps each, lowest first; a step may have several spellings.
WORD_SCALES = tuple(
    {word: float(step) for step, words in enumerate(scale.split(">"), 1) for word in _phrases(words)}
    for scale in (
        "poor > fair > good > very good > excellent, outstanding",
        "poor > fair > average, satisfactory > good > excellent, great",
        "bad > poor > fair, average > good > excellent",
        "poor > unsatisfactory > satisfactory > very satisfactory > outstanding",
        "poor, very poor > below average > average > above average, good > excellent, outstanding",
        """very poor, very bad, terrible, awful, horrible > poor, bad
        > fair, average, ok, okay, neutral, acceptable, so-so > good
        > very good, excellent, great, amazing, awesome""",
        """hated it, hate it, hated, hate
        > disliked it, dislike it, didnt like it, did not like it, dont like it, disliked, dislike
        > it was ok, it was okay, its ok, its okay, ok, okay, meh, neutral > liked it, like it, liked, like
        > loved it, love it, loved, love""",
        "did not like it, didnt like it > it was ok > liked it > really liked it > it was amazing",
        """strongly dislike, dislike a great deal, dislike very much, really dislike
        > dislike, dislike somewhat, somewhat dislike
        > neutral, neither like nor dislike > like, like somewhat, somewhat like
        > strongly like, like a great deal, like very much, really like""",
        """very dissatisfied, very unsatisfied, extremely dissatisfied
        > dissatisfied, unsatisfied, somewhat dissatisfied > neutral, neither satisfied nor dissatisfied
        > satisfied, somewhat satisfied > very satisfied, extremely satisfied""",
        """extremely bad > somewhat bad > neither good nor bad > somewhat good > extremely good""",
        """strongly disagree > disagree, somewhat disagree > neutral, neither agree nor disagree
        > agree, somewhat agree > strongly agree""",
        """very unfavorably > somewhat unfavorably > neutral, neither favorably nor unfavorably (neutral)
        > somewhat favorably > very favorably""",
        "never > rarely, seldom > sometimes > often > always",
        "😡, 😠, 😞, 😢 > 🙁, ☹, 😕 > 😐, 😑 > 🙂, 😊 > 😍, 😀, 😃, 😄, 😁, 🤩",
        # In other languages: bad to good, agreement, and satisfaction.
        "sehr schlecht > schlecht > mittel, mittelmäßig, neutral > gut > sehr gut",
        """stimme überhaupt nicht zu, stimme gar nicht zu > stimme eher nicht zu, stimme nicht zu
        > neutral, teils/teils, weder noch > stimme eher zu, stimme zu
        > stimme voll und ganz zu, stimme voll zu, stimme völlig zu""",
        """sehr unzufrieden > unzufrieden, eher unzufrieden > neutral
        > zufrieden, eher zufrieden > sehr zufrieden""",
        "très mauvais > mauvais > moyen > bon, bien > très bon, très bien, excellent",
        """pas du tout d'accord > pas d'accord, plutôt pas d'accord > neutre, ni d'accord ni pas d'accord
        > d'accord, plutôt d'accord > tout à fait d'accord""",
        "très insatisfait > insatisfait > neutre > satisfait > très satisfait",
        "muy malo, muy mala > malo, mala > regular > bueno, buena > muy bueno, muy buena, excelente",
        "malo, mala, deficiente > regular > bueno, buena > muy bueno, muy buena > excelente",
        """totalmente en desacuerdo, muy en desacuerdo > en desacuerdo
        > neutral, indiferente, ni de acuerdo ni en desacuerdo
        > de acuerdo > totalmente de acuerdo, muy de acuerdo""",
        """muy insatisfecho > insatisfecho > neutral, ni satisfecho ni insatisfecho
        > satisfecho > muy satisfecho""",
        "péssimo, muito ruim > ruim > regular > bom > ótimo, muito bom, excelente",
        """discordo totalmente > discordo, discordo parcialmente
        > neutro, indiferente, nem concordo nem discordo, não concordo nem discordo
        > concordo, concordo parcialmente > concordo totalmente""",
        "muito insatisfeito > insatisfeito > neutro, indiferente > satisfeito > muito satisfeito",
        "pessimo > scarso > sufficiente > buono > ottimo",
        "zeer slecht > slecht > neutraal, redelijk > goed > zeer goed, uitstekend",
        "zdecydowanie nie > raczej nie > trudno powiedzieć, nie mam zdania > raczej tak > zdecydowanie tak",
        "sangat buruk, sangat kurang > buruk, kurang > cukup > baik > sangat baik",
        "sangat tidak setuju > tidak setuju > netral, ragu-ragu > setuju > sangat setuju",
        "очень плохо > плохо > средне, нормально, удовлетворительно > хорошо > отлично, очень хорошо",
        "很差 > 较差 > 还行, 一般 > 推荐 > 力荐",
        "非常不满意, 很不满意 > 不满意 > 一般 > 满意 > 非常满意, 很满意",
        "one, one star > two, two stars > three, three stars > four, four stars > five, five stars",
        "* > ** > *** > **** > *****",
    )
)
SCALE_WORDS = frozenset(word for scale in WORD_SCALES for word in scale)
STEP_LABELS = SCALE_WORDS | _words("lowest worst low meh decent fine high fantastic perfect best highest")
BEST_WORDS = _words("best favorite favourite highest top most first beste meilleur mejor melhor")
YES_OR_NO = _words("yes no y n true false maybe seen watched ja nein oui non si sim nao") | {"seen it"}
FULL_STARS, EMPTY_STARS = "★⭐🌟✭✮✯⭑", "☆✩⭒"

# In a header, or at the start of a row.

# A header that is one of these nouns gives the result its wording.
CRITIC_NOUNS = _words(
    """critic user reviewer rater viewer watcher friend student member respondent participant customer
    reader judge juror voter taster panelist panellist assessor evaluator examiner adjudicator marker
    grader consumer listener annotator employee attendee worker expert"""
)
MOVIE_NOUNS = _words(
    """movie film item book show product game album song track anime entry contestant competitor candidate
    applicant proposal project poster paper talk course workshop sample wine beer cider whisky coffee tea
    cheese dish recipe restaurant hotel episode joke photo video speaker team startup"""
)
CRITIC_WORDS = CRITIC_NOUNS | _words(
    """username person people responder who nickname initials interviewee surveyee staff jury tester observer
    account client guest buyer kritiker
    nutzer benutzer teilnehmer mitglied bewerter prufer richter usuario utilisateur utente critique
    critico persona personne pessoa juge juez jurado juiz giudice degustateur catador evaluador avaliador
    participante membre miembro gebruiker deelnemer uzytkownik osoba sedzia uzivatel anvandare kullanici
    panelista avaliadora juri juree evaluateur dommer domare tuomari arvostelija kayttaja bruger bruker
    beoordelaar proever jurylid hodnotitel porotce degustator degustador degustatore assaggiatore recenzent
    felhasznalo pengguna responden penilai cliente kunde leser lector lecteur 评分人 평가자
    пользователь участник судья эксперт 用户 评委 评审 品酒员 評価者 審査員 ユーザー 사용자"""
)
SUBJECT_WORDS = _words("subject subj sujet sujeto sujeito soggetto proband versuchsperson")
ASSESSED_WORDS = _words("student participant employee teilnehmer participante deelnemer участник")
MARKER_WORDS = CRITIC_WORDS - ASSESSED_WORDS | _words("peer teacher tutor chair mr mrs ms dr prof")
MOVIE_WORDS = MOVIE_NOUNS | _words(
    """title flick series stimulus stimuli filename file article app candidat candidato
    examinee ratee reviewee evaluatee kandidat
    filme titel titre titulo titolo tytul nazwa cancion chanson
    lied equipe equipo pelicula livre libro livro buch boek ksiazka produit producto produto prodotto
    produkt produk vin vino wein bier biere cerveza echantillon muestra amostra probe projet proyecto
    projekt ristorante restaurante elokuva olut oluen gra spiel jeu juego jogo gioco piosenka canzone musica
    bok resto kitap judul buku pivo piwo birra cerveja vinho сериал игра песня
    фильм книга название товар 电影 作品 商品 书名 映画 タイトル 영화"""
)
STAR_WORDS = _words("star stelle estrella estrela sterne etoile")
RATING_WORDS = STAR_WORDS | _words(
    """rating rate score ranking vote grade mark point value review liking bewertung punkte note
    nota notation puntuacion puntaje puntos calificacion valoracion avaliacao voto punteggio ocena
    arvosana karakter poeng poang waardering beoordeling pontuacao
    avis classificacao valutazione giudizio hodnotenie ertekeles skor рейтинг оцінка
    hodnoceni betyg cijfer puan nilai оценка балл 评分 分数 得分 評価 点数 평점"""
)
OWN_WORDS = _words("my your mine meine ma mon mi minha mia moja mijn meu mio мой моя ваша 我的")
NAME_WORDS = _words("name nom nombre nome naam namn navn nimi jmeno isim nama имя фио 姓名 名前 氏名 이름")
FIRST_NAME_WORDS = _words("first firstname fname forename given vorname prenom voornaam imie")
LAST_NAME_WORDS = _words("last lastname lname surname family nachname apellido cognome nazwisko фамилия")
ID_WORDS = _words("id index idx key no num number nr row rownames code uuid pk sr sl serial lp 编号 序号")
ID_ABBREVIATIONS = {"uid": "user id", "mid": "movie id", "iid": "item id"}
ID_ABBREVIATIONS |= dict.fromkeys(("subject_id", "subject id", "subjectid"), "participant id")
ID_ABBREVIATIONS |= dict.fromkeys(("isbn", "asin", "const", "tconst"), "title id")
SUMMARY_WORDS = _words(
    """average avg ave mean median mode total subtotal sum count std stdev stddev sd deviation variance
    var min max minimum maximum highest lowest range spread rank bias baseline mu overall diff difference
    n responses votes percent predicted prediction placing estimate scale best worst
    agreed consensus moderated mittelwert durchschnitt
    schnitt summe gesamt anzahl rang moyenne somme promedio media suma totale gemiddelde totaal srednia
    prumer среднее итого сумма 平均 总分 合计 合計 평균"""
)
SUMMARY_ENDINGS = _words("average avg mean median total subtotal")  # as in "Season 1 average"
SUMMARY_WORDS_THAT_ARE_NAMES = _words("max min mu n ave")
RATED_WORDS = _words("rated reviewed scored judged graded evaluated assessed tasted read watched seen")  # by
RATING_VERBS = _words("rating reviewing scoring judging grading evaluating assessing")  # "Who are you …?"
SEEN_WORDS = _words("seen watched rated read viewed unseen missing")
SITE_WORDS = _words(
    """imdb rotten tomatoes rt metacritic metascore letterboxd goodreads tmdb fandango flixster audience
    google yelp tripadvisor bgg untappd vivino allocine filmweb csfd kinopoisk кинопоиск douban"""
)
YEAR_WORDS = _words("year released release jahr annee ano anno jaar rok год 年份")
AUTHOR_WORDS = _words("author autor auteur автор")
MAKER_WORDS = AUTHOR_WORDS | _words("director artist brewery maker winery regisseur режиссер")
MOVIE_DETAIL_WORDS = (
    SITE_WORDS
    | MAKER_WORDS
    | _words(
        """genre runtime length pages released release mpaa studio cast publisher picked picker chosen chooser
        selected suggested recommended plays nominated host hosted budget abv ibu vintage gatunek жанр"""
    )
)
PRICE_WORDS = _words("price cost preis prix precio prezzo preco prijs pris cena hinta цена")
PLACE_WORDS = _words("city state country region school")
CRITIC_DETAIL_WORDS = _words("age gender sex email alter geschlecht edad sexo sexe idade wiek возраст 性别")
REMARK_WORDS = _words(
    "comment text feedback notes remark reason pourquoi warum kommentar commentaire comentario"
)
TIME_WORDS = _words(
    """timestamp date time datetime created submitted zeitstempel horodateur datum fecha data дата
    时间 日期 日付 날짜"""
)
DETAIL_WORDS = (
    MOVIE_DETAIL_WORDS
    | CRITIC_DETAIL_WORDS
    | PLACE_WORDS
    | PRICE_WORDS
    | YEAR_WORDS
    | REMARK_WORDS
    | (TIME_WORDS - {"data"})
    | _words(
        """day week month start end started completion completed modified updated recorded duration seconds
        minutes hours mail address ip phone mobile zip zipcode postcode postal
        location latitude longitude race ethnicity income education occupation job major birth birthday dob
        height weight household siblings group type level size children class section semester cohort
        status progress finished consent language channel distribution collector custom external
        reference favorite favourite fav link url period session round
        meeting wave condition batch term gpa experience frequency result attendance marital kids interest
        category bracket segment department tenure manager supervisor order
        booth lane seat quiz bonus penalty deduction klasse classe класс curso gruppe groep grupo
        dia mes jour mois tag monat sesion sessao seance"""
    )
)
ROW_DETAIL_WORDS = MOVIE_DETAIL_WORDS | _words("year date age gender id price weight bonus penalty deduction")
# Words that say nothing about what a column holds.
FILLER_WORDS = OWN_WORDS | _words(
    """the a an any not of per by for in to all each you our is are what whats which please enter full
    and or did do would how this it optional s us club global grand standard weighted combined final data
    recipient response survey record submission fk de del du des der la le el votre ton tu su seu dein ihr"""
)
HABIT_WORDS = _words("often many old frequently")
OTHER_TOPICS = HABIT_WORDS | _words("genre important importance agree statements character characters")
TALLY_WORDS = _words("star rated rating score scored count votes number n of x")
NUMBER_WORDS = {word: str(number) for number, word in enumerate(["one", "two", "three", "four", "five"], 1)}
SURVEY_SUBHEADINGS = _phrases("response, open-ended response")

# In the names of critics and the titles of movies.

TITLE_WORDS = _words("the a an of and in on to for with from at vs part ii iii iv man wars story")
NAME_PARTICLES = _words("de del la los da dos di van von der den bin al el y e")
FAMOUS_TITLES = _words(
    """aladdin alien aliens amadeus anora aquaman argo arrival avatar avengers barbie batman beetlejuice
    braveheart brave cars casablanca challengers cinderella coco conclave creed deadpool divergent
    dracula dune dunkirk elemental elf encanto eternals fargo frankenstein frozen ghostbusters gladiator
    godfather godzilla goodfellas gravity grease halloween hereditary hobbit inception incredibles
    interstellar jaws joker jumanji jurassic matrix megamind memento midsommar minecraft minions moana
    moonlight mufasa mulan nope nosferatu oppenheimer parasite psycho ratatouille scream shazam shrek
    sinners skyfall soul spiderman superman tangled tenet terminator thor thunderbolts titanic
    transformers twilight twisters venom vertigo whiplash wicked wonka zootopia"""
)
GIVEN_NAMES = _words(
    """aaron abby abdul adam ahmed aisha alan albert alejandro alex alexander alexandra alexis ali alice
    alicia allison alyssa amanda amber amir amit amy ana andre andrea andrew andy angela anita ann anna anne
    anthony antonio arjun ashley austin barbara beatriz becky bella ben benjamin beth betty bill bob bobby
    brad brandon brian brittany bruce bryan caitlin cameron carl carla carlos carmen carol caroline
    catherine charles charlie charlotte chen chloe chris christian christina christine christopher cindy
    claire claudia colin connor craig cynthia dad dan dana daniel danielle danny dave david deborah denise
    dennis derek diana diane diego dmitri donna doug dylan ed eddie edward elena eli elizabeth ella ellen
    emily emma eric erin ethan eva evan eve fatima felix fernando fiona francisco frank fred gabriel
    gabriela gary george gina gloria grace greg hannah hans hassan heather helen henry holly ian ibrahim
    irene isaac isabel isabella ivan jack jackie jacob jake james jamie jan jane janet jasmine jason javier
    jay jean jeff jen jennifer jenny jeremy jerry jess jesse jessica jill jim jimmy joan joanna joe joel
    john jon jonathan jordan jorge jose joseph josh joshua joyce juan judy julia julian julie justin karen
    kate katherine kathy katie kayla keith kelly ken kenneth kevin kim kristen kristin kyle larry lars laura
    lauren leah lee leo leslie liam lily linda lindsay lisa liz lucas lucy luis luke maggie manuel marco
    marcus margaret maria marie mark martha martin mary matt matthew maya meg megan melissa mia michael
    michelle miguel mike mohammad mohammed molly mom monica muhammad nancy naomi natalie natasha nathan neha
    neil nicholas nick nicole nina noah nora oliver olivia omar oscar owen pablo pam pat patricia patrick
    paul paula pedro pete peter phil philip pierre pooja priya rachel rafael rahul raj ravi ray rebecca
    ricardo richard rick rita rob robert robin roger rohan ron rosa roy ruth ryan sally sam samantha samuel
    sandra sandy sanjay sara sarah scott sean sergio seth shannon sharon shawn simon sofia sophia sophie
    stacy stephanie stephen steve steven sue susan tara taylor teresa thomas tiffany tim tina todd tom tony
    travis tyler valerie vanessa veronica victor victoria vincent walter wei wendy will william yuki zach
    zachary zoe"""
)
