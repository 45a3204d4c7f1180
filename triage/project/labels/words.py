"""The words that label names are made of. Each is kept as a key: no case, accents, spaces or punctuation."""

import re
import unicodedata
from typing import NamedTuple

from triage.model.issues import IssueType


def words_of(text: str) -> tuple[str, ...]:
    """Returns the words and numbers in a text, each as a key."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return tuple(re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFC", plain)))


def key_of(text: str) -> str:
    return "".join(words_of(text))


def _keys(listed: str) -> tuple[str, ...]:
    return tuple(map(key_of, listed.split(",")))


def _set(listed: str) -> frozenset[str]:
    return frozenset(_keys(listed))


class TypeMeaning(NamedTuple):
    """The type that a word or a label names."""

    kind: IssueType
    rank: int  # EXPLICIT to LOOSE
    is_fallback: bool = False  # `area/docs` is a type only where the project has no label for the type itself


class LevelWord(NamedTuple):
    """The priority that a word names."""

    level: int  # 0 for p0
    rank: int  # 0 for the level's plainest word


# How plainly a word names its type. A LOOSE word counts only inside a family of types.
EXPLICIT, PLAIN, NEAR, LOOSE = range(4)

_TYPES: dict[IssueType, dict[int, str]] = {
    "bug": {
        EXPLICIT: "bug report",
        PLAIN: "bug,bugs,defect,fehler,bogue,anomalie,erro,errore,fallo,błąd,chyba,hata,fout,"
        "ошибка,баг,помилка,バグ,不具合,缺陷,错误,錯誤,버그,lỗi",
        NEAR: "bugfix,bugfixes,possible bug,potential bug,unconfirmed bug,バグ修正,버그 수정",
        LOOSE: "fix,error,problem,broken",
    },
    "feature": {
        EXPLICIT: "feature request,feature requests,new feature,new features,nueva funcionalidad,"
        "nova funcionalidade,nouvelle fonctionnalité,新機能,機能追加,機能要望,新功能,功能请求,기능 요청",
        PLAIN: "feature,features,enhancement,enhancements,enhancement request,funcionalidad,funcionalidade,"
        "função,fonctionnalité,funzionalità,funktion,erweiterung,фича,機能,功能,需求,"
        "기능,기능 추가,tính năng",
        NEAR: "feat,improvement,improvements,suggestion,wishlist,feature idea,mejora,melhoria,amélioration,"
        "évolution,miglioramento,verbesserung,verbetering,ulepszenie,улучшение,改善,要望,增强,改进,개선",
        LOOSE: "addition,idea,proposal,request,new",
    },
    "docs": {
        PLAIN: "docs,doc,documentation,documentations,documentación,documentação,documentazione,documentatie,"
        "dokumentation,dokumentacja,dokumentasi,doku,документация,документація,ドキュメント,文档,文檔,문서,문서화",
        NEAR: "document,documents,docs request,documentation request,docs bug,doc bug,docs issue",
    },
    "question": {
        PLAIN: "question,questions,pregunta,duda,pergunta,dúvida,frage,domanda,vraag,pytanie,soru,вопрос,"
        "питання,質問,提问,疑问,질문",
        NEAR: "usage question,user question,general question,q&a,guidance",
        LOOSE: "help,usage,how to",
    },
    "support": {PLAIN: "support,support request,soporte,suporte,поддержка,サポート"},
    "spam": {PLAIN: "spam,спам,スパム,스팸"},
}
TYPE_WORDS = {
    key: TypeMeaning(kind, rank)
    for kind, ranks in _TYPES.items()
    for rank, text in ranks.items()
    for key in _keys(text)
}
# Bare, these serve where a project has nothing better, as one that names labels after its commits does.
FALLBACK_TYPE_WORDS = _set("fix")
# What may follow a type without narrowing it: `Question/Not a bug`, `feature / idea`.
TYPE_SUFFIXES = _set("not a bug,discussion,support,help,request,report,unconfirmed")
# GitHub's own descriptions, which outlive a rename.
STOCK_DESCRIPTIONS: dict[str, IssueType] = {
    "Something isn't working": "bug",
    "New feature or request": "feature",
    "Improvements or additions to documentation": "docs",
    "Further information is requested": "question",
}

# Words for a narrower kind of one of our types.
_FINER: dict[IssueType, str] = {
    "bug": "crash,crashes,panic,segfault,hang,regression,flake,flaky,flakiness,failing,failure,leak,"
    "vulnerability,incident,outage",
    "feature": "proposal,rfc,idea",
    "docs": "typo,tutorial,tutorials",
}
FINER_WORDS = {key: kind for kind, text in _FINER.items() for key in _keys(text)}
# Kinds of work that are types, though none of ours.
OTHER_TYPES = _set(
    "chore,task,cleanup,refactor,refactoring,maintenance,debt,test,tests,testing,epic,story,spike,tracking,"
    "performance,perf,optimization,security,design,discussion,deprecation,style,ci,build,dependencies,quality"
)

TYPE_FAMILIES = _set("type,types,kind,issue type,tipo,typ,тип,種別,種類,类型,類型,유형,타입")
# These hold types in one project and something else in the next.
MAYBE_TYPE_FAMILIES = _set("category,cat,issue,is,c,t,k")
AREA_FAMILIES = _set("area,a,module,component,comp,topic,scope,aspect,domain,subject,section,focus,system")
STATUS_FAMILIES = _set("status,state,stage,s,estado,statut,ステータス,状態,状态,상태")
# A type's word in one of these says who, or what is lacking: `sig/docs`, `needs: documentation`.
UNRELATED_FAMILIES = STATUS_FAMILIES | _set(
    "team,sig,wg,needs,need,pending,waiting,awaiting,blocked,triage,resolution,res,closed,close,not,no,has,"
    "pr,changelog,release,release note,release notes,semver,skip,source,lang,language,os,platform,size,effort"
)
PRIORITY_FAMILIES = _set(
    "priority,prio,pri,importance,urgency,prioridad,prioridade,priorité,priorità,priorität,prioriteit,"
    "priorytet,prioritas,öncelik,приоритет,優先度,優先,重要度,优先级,優先級,우선순위"
)
SEVERITY_FAMILIES = _set("severity,sev,impact,severidad,severidade,sévérité,深刻度,严重程度,심각도")
PRIORITY_OR_SEVERITY_FAMILIES = PRIORITY_FAMILIES | SEVERITY_FAMILIES

# For each level, the plainest words first.
_LEVELS = (
    "critical,urgent,blocker,blocking,highest,very high,immediate,emergency,showstopper,crit,asap,top,now,"
    "crítica,crítico,critique,urgente,bloquant,kritisch,dringend,критический,срочно,緊急,最高,紧急,긴급",
    "high,important,major,important soon,soon,must,must have,serious,severe,alta,alto,haute,élevée,hoch,hoog,"
    "wysoki,высокий,高,높음,상",
    "medium,normal,moderate,med,mid,middle,average,important longterm,standard,should,should have,media,"
    "medio,moyenne,normale,mittel,średni,средний,中,보통,중간,중",
    "low,minor,backlog,nice to have,lowest,very low,trivial,cosmetic,could,could have,later,someday,wishlist,"
    "wont have,optional,none,baja,bajo,baixa,baixo,basse,faible,bassa,niedrig,laag,niski,низкий,低,낮음,하",
)
LEVEL_WORDS = {
    key: LevelWord(level, rank) for level, text in enumerate(_LEVELS) for rank, key in enumerate(_keys(text))
}
USUAL_LEVELS = ("critical", "high", "medium", "low")

# Words that say that something has yet to happen, or to be decided.
WAITING = _set(
    "needs,need,needed,requires,require,required,awaiting,await,awaits,pending,waiting,to,not,new,"
    "triage,untriaged,unconfirmed,unverified,undecided,unknown,unset,unprioritized,tbd,review"
)
TRIAGE = _set(
    "triage,triaging,untriaged,triagem,triaje,à trier,"
    "トリアージ,トリアージ待ち,要トリアージ,未トリアージ,待分类"
)
# What may stand around "triage" without changing its meaning.
TRIAGE_FILLERS = STATUS_FAMILIES | _set(
    "needs,need,needed,requires,require,required,awaiting,await,awaits,pending,waiting,for,on,in,to,be,me,"
    "not,yet,new,issue,please,initial,maintainer,team,queue"
)

# These say what is to be done with an issue, or what became of it. No model should decide that from its text.
PROCESS_FAMILIES = (UNRELATED_FAMILIES - _set("sig,wg,lang,language,os,platform")) | _set(
    "lifecycle,difficulty,complexity,estimate,points,experience,exp,milestone,backport,cherry pick,dif,"
    "affects,version,found in,do not merge,bot,workflow,meta,contribution,e,d"
)
PROCESS = (WAITING - _set("to")) | _set(
    "duplicate,dup,wontfix,wont,won,invalid,stale,inactive,rotten,frozen,pinned,locked,blocked,hold,wip,progress,"
    "accepted,approved,confirmed,declined,rejected,planned,triaged,verified,reproduced,fixed,done,released,"
    "resolved,closed,answered,ready,wanted,welcome,good,great,easy,hard,beginner,starter,hacktoberfest,bounty,"
    "backlog,roadmap,backport,lgtm,upstream,external,wish,tracking,epic,meta,internal,breaking,decision,"
    "discussion,feedback,response,info,repro,mre,assigned,community,customer,keep,skip,no,cannot,can,"
    "investigating,proposed,requested,closing,attention,ok,cla,dco,automerge,autorelease,note,notes,changelog"
)
