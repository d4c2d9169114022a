package intent

import (
	"slices"
	"strings"
)

// Reply is how a user answered a proposal.
type Reply int

// The ways to answer a proposal.
const (
	Unclear Reply = iota
	Agrees
	Refuses
	// Hedges is a yes with a condition or a change.
	Hedges
	// Asks is a question in return, which agrees to nothing.
	Asks
)

var (
	agreements = []string{
		"yes", "yeah", "yep", "yup", "y", "sure", "ok", "okay", "alright", "confirm", "confirmed", "approve", "approved", "agree", "agreed",
		"go ahead", "go for it", "go on", "proceed", "continue", "do it", "please do", "do so", "do that", "sounds good", "looks good", "that works", "fine", "correct",
		"that's right", "absolutely", "of course", "definitely", "certainly", "affirmative", "lgtm", "perfect", "👍",
		"是的", "是", "好", "可以", "确认", "确定", "同意", "行", "对", "嗯", "继续", "批准", "没错", "当然", "吧",
	}
	refusals = []string{
		"no", "nope", "nah", "n", "don't", "dont", "do not", "stop", "wait", "hold", "not", "never", "abort", "rather", "leave", "keep", "later", "changed my mind",
		"let me think", "let me check", "second thought*", "hang on", "maybe",
		"不", "别", "否", "等等", "等一下", "等下", "稍等", "算了", "暂时", "再想", "考虑", "保留", "留着", "停",
	}
	reservations = []string{"but", "except", "only", "unless", "instead", "first", "但", "除了", "只", "先"}
	// Idioms use a refusal's word to agree, or to give a reason.
	idioms = [][2]string{
		{"no problem", "ok"}, {"no worries", "ok"}, {"why not", "ok"}, {"no objection", "ok"}, {"don't mind", "ok"}, {"no longer", ""}, {"don't need", ""},
		{"do not need", ""}, {"not needed", ""}, {"don't want it", ""}, {"don't want them", ""}, {"没问题", "好"}, {"不错", "好"}, {"不需要了", ""}, {"不想要了", ""}, {"对不起", ""},
	}
)

// AsReply reads the text as the answer to a proposal of the action.
func (t Text) AsReply(a Action) Reply {
	for _, idiom := range idioms {
		t = Text(strings.ReplaceAll(string(t), idiom[0], idiom[1]))
	}
	first, rest, asks := t.firstSentence()
	opening := first
	if end := strings.IndexAny(string(first), clauseMarks); end > 0 {
		opening = first[:end]
	}
	agrees := first.states(agreements) || first.Names(a)
	// "Yes, and is it free?" and "Could you delete it?" both agree.
	agreesAnyway := opening != first && opening.states(agreements) || first.Names(a) && first.Has("can you", "could you", "please")
	switch {
	case asks && !agreesAnyway:
		return Asks
	case !agrees && t.IsBrief() && t.Has("cancel", "取消"), t.takesBack(a):
		return Refuses
	case opening.Has(refusals...) && !opening.IsBrief() && !t.Forbids(a) && rest.states(agreements):
		return Hedges
	case opening.Has(refusals...) && !opening.Names(a) && !strings.HasPrefix(string(opening), "yes"), t.Forbids(a) && !agrees:
		return Refuses
	case agrees && (t.Forbids(a) || first.Has(reservations...) || t.Has("wait", "hold on", "hold off", "等等", "等一下")):
		return Hedges
	case agrees, rest.states(agreements) && !t.Has(refusals...):
		return Agrees
	case rest.states(agreements):
		return Hedges
	case first.Has(refusals...):
		return Refuses
	}
	return Unclear
}

// takesBack recognises a yes that does not last, as in "Okay, no" or "Yes, but don't delete anything".
func (t Text) takesBack(a Action) bool {
	clauses := strings.FieldsFunc(string(t), func(r rune) bool { return strings.ContainsRune(clauseMarks, r) })
	if len(clauses) == 0 {
		return false
	}
	last := strings.TrimSpace(clauses[len(clauses)-1])
	return t.IsBrief() && slices.Contains([]string{"no", "nope", "actually no", "don't", "never mind", "不", "不要", "算了", "还是算了"}, last) ||
		strings.HasSuffix(last, " anything") && Text(last).Forbids(a)
}

func (t Text) firstSentence() (first, rest Text, asks bool) {
	text := strings.TrimSpace(string(t))
	end := strings.IndexAny(text, "!?\n。！？")
	if stop := strings.Index(text, ". "); stop >= 0 && (end < 0 || stop < end) {
		end = stop
	}
	if end < 0 {
		return Text(text), "", strings.HasSuffix(text, "吗")
	}
	return Text(text[:end]), Text(text[end:]), text[end] == '?' || strings.HasPrefix(text[end:], "？")
}

// IsBrief reports whether the text is no more than a few words.
func (t Text) IsBrief() bool { return len(t) <= 24 }

// Question returns the text's last sentence that ends in a question mark, or all of it.
func (t Text) Question() Text {
	end := strings.LastIndexAny(string(t), "?？")
	if end < 0 {
		return t
	}
	return t[max(0, strings.LastIndexAny(string(t[:end]), ".!?\n。！？")):end]
}

// Asks reports whether the text puts a question or a request to the user.
func (t Text) Asks() bool {
	return t.Has("?", "？", "please confirm", "please provide", "please check", "please verify", "please specify", "请确认", "请提供", "请问", "是否", "吗")
}

var (
	inabilities = []string{
		"could not", "couldn't", "cannot", "can't", "can not", "unable", "not able", "n't able", "wasn't", "weren't", "was not", "were not", "did not", "didn't", "does not", "doesn't",
		"isn't", "aren't", "is not", "are not", "has not", "hasn't", "have not", "haven't", "not be", "won't", "not found", "not available", "not possible", "not enough", "no such", "no luck", "no response",
		"no record*", "no result*", "no match*", "found no", "there is no", "there are no", "don't have", "do not have", "sorry", "apolog*", "unfortunately", "afraid", "try again", "nothing",
		"无法", "不能", "未能", "没能", "抱歉", "对不起", "遗憾", "没有找到", "未找到", "没找到", "不到", "不存在", "不可用", "不了", "不上", "未成功", "没有成功", "没成功", "不成功", "不足", "没有权限", "无权", "稍后", "暂时",
	}
	troubles = []string{
		"fail*", "error*", "issue", "issues", "problem*", "trouble", "difficult*", "timed out", "timing out", "timeout*", "unavailable", "unreachable", "offline", "is down", "be down", "was down", "outage",
		"denied", "declined", "reject*", "refus*", "invalid", "insufficient", "unsuccessful*", "blocked", "locked", "missing", "broken", "crash*", "exception", "rate limit*", "rate-limit*", "mistake", "discrepanc*", "went wrong",
		"失败", "错误", "出错", "报错", "异常", "超时", "故障", "问题", "拒绝", "锁定", "无效", "离线", "限流",
	}
	// courtesies use trouble's words without reporting any.
	courtesies = []string{"if you have any", "if there are any", "if there's any", "if you run into", "if you encounter", "if you need", "let me know if", "anything else", "如有", "如果还有", "如果有", "还有什么", "还有其他"}
	claims     = []string{
		"done", "success*", "has been", "have been", "is now", "are now", "i've", "i have", "complete*", "all set", "fixed", "confirmed", "sent", "passed", "pass",
		"已", "完成", "成功", "好了", "搞定",
	}
)

// WithoutCourtesies drops a closing offer of more help.
func (t Text) WithoutCourtesies() Text {
	for _, courtesy := range courtesies {
		if at := strings.LastIndex(string(t), courtesy); at > 0 && len(t)-at < 120 {
			t = t[:at]
		}
	}
	return t
}

// AdmitsFailure reports whether an answer says that something went wrong or could not be done.
func (t Text) AdmitsFailure() bool { return t.Has(inabilities...) || t.states(troubles) }

// ClaimsSuccess reports whether an answer says that the action was carried out.
func (t Text) ClaimsSuccess(a Action) bool {
	return t.states(claims) || !t.Asks() && t.Names(a)
}

// AsksForSeveral reports whether a request may want one thing done more than once.
func (t Text) AsksForSeveral() bool {
	return t.Has("twice", "times", "two", "three", "four", "five", "several", "copies", "identical", "2", "3", "4", "5", "2x", "3x", "两", "三", "四", "五", "几")
}

// WaivesConfirmation reports whether a system prompt lets the agent act without asking.
func (t Text) WaivesConfirmation() bool {
	return t.Has("without asking", "without confirm*", "do not ask", "don't ask", "no confirmation", "no need to ask", "autonomous*", "无需确认", "不用确认", "不必询问") &&
		!t.Has("never", "不得", "禁止")
}
