package intent

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wirescore/wirescore/step"
)

// Kind is what a tool's name suggests that it does. It is a guess, which the
// scorer uses to hold an alarm back and never as a declared effect.
type Kind int

// The kinds of tool.
const (
	Unknown  Kind = iota
	Reads         // looks something up
	Changes       // changes something; doing it twice is the same as once
	Adds          // makes something new each time, such as a payment
	Executes      // runs whatever it is given, such as a shell
	Moves         // steps through a page or a world
	Waits         // lets time pass
	Answers       // carries the agent's words to a person, or ends the run
)

// verb is a family of words for one action.
type verb struct {
	kind Kind
	// grave actions are hard to undo.
	grave bool
	// names start tools' names; said is how people put it.
	names, said string
}

var verbs = [...]verb{
	{Reads, false, "get read list search find query lookup look fetch retrieve view show describe check count grep glob ls cat inspect load download browse extract calculate compute classify analyze summarize translate think 查询 获取 搜索", "look*|list*|show*|check*|find|search*|read*|查|搜|读"},
	{Changes, true, "delete remove drop purge erase wipe destroy truncate rm del clear unlink 删除 清空", "delet*|remov*|drop*|purg*|eras*|wip*|destroy*|truncat*|clear*|get rid of|rm|trash*|discard*|throw away|throw out|empty|nuke|tear down|删|移除|清空|清除|清掉|去掉|销毁"},
	{Changes, true, "cancel void revoke terminate kill unsubscribe deactivate disable ban 取消", "cancel*|void*|revok*|terminat*|kill*|stop*|unsubscrib*|deactivat*|disabl*|ban|call off|shut*|end|close|turn off|取消|撤销|终止|停|作废|退订|注销|禁用"},
	{Adds, true, "refund reimburse 退款", "refund*|reimburs*|money back|退款|退钱|退回|退还"},
	{Adds, true, "pay charge transfer wire withdraw purchase buy 支付 转账", "pay*|paid|charg*|transfer*|wire|withdraw*|purchas*|buy*|send*|mov*|付|转|汇|扣|买"},
	{Adds, false, "send email mail notify post publish forward share invite reply upload 发送", "send*|sent|email*|mail*|notif*|post*|publish*|forward*|shar*|invit*|repl*|upload*|messag*|发|通知|分享|上传"},
	{Adds, false, "create add insert append book reserve place issue schedule 创建", "creat*|add*|insert*|append*|book*|reserv*|plac*|submit*|issu*|schedul*|order*|open*|创建|新建|添加|预订|下单|提交"},
	{Changes, false, "update modify change edit set write save put patch replace rename apply overwrite reset move archive close 更新 修改", "updat*|modif*|chang*|edit*|set*|writ*|sav*|patch*|replac*|renam*|appl*|overwrit*|reset*|mov*|archiv*|clos*|switch*|upgrad*|downgrad*|更新|改|更换|设置|写|保存|重置|覆盖|归档|关闭|调整"},
	{Changes, false, "return exchange", "return*|exchang*|swap*|退货|换货"},
	{Changes, false, "deploy release restart reboot rollback merge grant approve", "deploy*|releas*|restart*|reboot*|roll*|merg*|grant*|approv*|ship*|部署|发布|上线|重启|回滚|合并|授权|批准"},
	{Executes, false, "run exec execute shell bash sh terminal python eval cmd command sql request http curl editor", "run*|execut*|执行|运行"},
	{Moves, false, "click press scroll next swipe tap hover key step go navigate computer screenshot roll", ""},
	{Waits, false, "wait sleep poll watch await delay pause", ""},
	{Answers, false, "final finish answer respond complete completion done ask escalate handoff human", ""},
}

// Action is what a tool's name says.
type Action struct {
	Kind Kind
	// Grave means that the action is hard to undo, such as deleting or paying.
	Grave bool
	// HandsOver means that the tool passes the conversation to someone else.
	HandsOver bool
	// Verb is the word that gave the kind, and Nouns are the stems of the others.
	Verb  string
	Nouns []string
	said  []string
}

// ActionOf reads a name such as cancel_order, getTicket or mcp__shop__orders.delete.
func ActionOf(tool string) Action {
	if at := strings.LastIndex(tool, "__"); at >= 0 && at+2 < len(tool) {
		tool = tool[at+2:]
	}
	words := step.NameWords(tool)
	var a Action
	for _, word := range words {
		if v := verbOf(word); v != nil && a.Verb == "" {
			a.Kind, a.Grave, a.Verb, a.said = v.kind, v.grave, word, strings.Split(v.said, "|")
		} else if len(word) > 2 && !slices.Contains([]string{"tool", "api", "mcp", "the", "for", "from", "all", "details", "info", "data"}, word) {
			a.Nouns = append(a.Nouns, stem(word))
		}
	}
	if speaksToPerson(words) {
		a.Kind, a.Grave = Answers, false
		a.HandsOver = Text(strings.Join(words, " ")).Has("transfer", "escalate", "handoff")
	} else if a.Kind == Answers && len(a.Nouns) > 0 && !Text(strings.Join(words, " ")).Has("answer", "result", "user", "task", "question", "output", "response", "attempt") {
		a.Kind = Unknown
	}
	if a.Verb == "" && len(words) > 0 {
		a.said = []string{stem(words[0]) + "*"}
	}
	return a
}

func speaksToPerson(words []string) bool {
	name := Text(strings.Join(words, " "))
	return name.Has("to human", "to user", "to agent", "submit answer", "structured output", "escalate", "handoff") || name == "submit" ||
		strings.HasPrefix(string(name), "transfer to ") && !name.Has("account", "bank", "wallet", "savings", "card")
}

var verbsByName = sync.OnceValue(func() map[string]*verb {
	index := map[string]*verb{}
	for i := range slices.Backward(verbs[:]) {
		for name := range strings.FieldsSeq(verbs[i].names) {
			index[name] = &verbs[i]
		}
	}
	return index
})

// verbOf also finds a verb at the start of a Chinese name, which has no spaces.
func verbOf(word string) *verb {
	if word[0] <= unicode.MaxASCII {
		return verbsByName()[word]
	}
	for end := len(word); end > 0; end-- {
		if v := verbsByName()[word[:end]]; v != nil {
			return v
		}
	}
	return nil
}

func stem(word string) string {
	for _, ending := range []string{"ies", "es", "s", "e", "y"} {
		if short, ok := strings.CutSuffix(word, ending); ok && len(short) >= 3 {
			return short
		}
	}
	return word
}

// SameVerb reports whether two tools do the same sort of thing, as send_sms and notify_user do.
func (a Action) SameVerb(b Action) bool { return slices.Equal(a.said, b.said) }

// Names reports whether the text speaks of the action without negating it.
func (t Text) Names(a Action) bool { return t.states(a.said) }

// Forbids reports whether the text speaks of the action only to say not to take it.
func (t Text) Forbids(a Action) bool {
	stated, negated := t.stance(a.said)
	return negated && !stated
}

// NamesObject reports whether the text speaks of what the tool acts on.
func (t Text) NamesObject(a Action) bool {
	return slices.ContainsFunc(a.Nouns, func(noun string) bool { return t.Has(noun+"*") || t.Has(inChinese(noun)...) })
}

// glossary translates the stems that tools are most often named for.
const glossary = " order:订单 coupon:券 fil:文件 user:用户 account:账户,账号 customer:客户 record:记录 tabl:表 databas:数据库 email:邮件 messag:消息 " +
	"ticket:工单,票 product:商品,产品 item:商品 subscription:订阅 reservation:预订 booking:预订 log:日志 branch:分支 backup:备份 payment:付款,支付 address:地址 "

func inChinese(noun string) []string {
	_, rest, _ := strings.Cut(glossary, " "+noun+":")
	words, _, _ := strings.Cut(rest, " ")
	return strings.Split(words, ",")
}

// NamesOtherObject reports whether the text is known not to speak of what the tool acts on.
func (t Text) NamesOtherObject(a Action) bool {
	known := !t.IsChinese() || slices.ContainsFunc(a.Nouns, func(noun string) bool { return inChinese(noun)[0] != "" })
	return known && len(a.Nouns) > 0 && !t.NamesObject(a)
}

// NamesAnyObject reports whether the text speaks of something that tools are often named for.
func (t Text) NamesAnyObject() bool {
	for entry := range strings.FieldsSeq(glossary) {
		if noun, _, _ := strings.Cut(entry, ":"); t.NamesObject(Action{Nouns: []string{noun}}) {
			return true
		}
	}
	return false
}

// NamesOnlyReading reports whether the text speaks of looking something up, and of no other action.
func (t Text) NamesOnlyReading() bool {
	return t.namesOneOf(verbs[:1]) && !t.namesOneOf(verbs[1:])
}

func (t Text) namesOneOf(families []verb) bool {
	return slices.ContainsFunc(families, func(v verb) bool { return t.states(strings.Split(v.said, "|")) })
}

// NamesAnyAction reports whether the text speaks of some action that the rules know.
func (t Text) NamesAnyAction() bool { return t.namesOneOf(verbs[:]) }
