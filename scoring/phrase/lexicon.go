package phrase

import (
	"strings"
	"sync"
)

const (
	up      = "up"
	down    = "down"
	percent = "%"
	// longestHan is the length in characters of the longest Chinese entry.
	longestHan = 4
)

// entry says how to read a word. Two English words are joined by "+".
type entry struct {
	kind                    kind
	text                    string
	bound                   int8
	level, weak, determined bool
}

type tables struct {
	entries          map[string]entry
	opensPair        map[string]bool
	numerals, scales map[string]float64
	units, irregular map[string]string
	// measures may be written against a number, as in 5kg.
	measures map[string]bool
}

var lexicon = sync.OnceValue(func() *tables {
	t := &tables{
		entries: entries(), opensPair: map[string]bool{}, numerals: numerals(), units: units(), irregular: map[string]string{}, measures: map[string]bool{},
		scales: map[string]float64{
			"hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8,
		},
	}
	for key := range t.entries {
		if first, _, isPair := strings.Cut(key, "+"); isPair {
			t.opensPair[first] = true
		}
	}
	for pair := range strings.FieldsSeq(`sent:send paid:pay sold:sell bought:buy made:make found:find held:hold kept:keep lost:lose met:meet
		told:tell said:say took:take taken:take gave:give given:give got:get ran:run wrote:write written:write broke:break broken:break
		chose:choose chosen:choose spent:spend built:build won:win began:begin begun:begin froze:freeze frozen:freeze children:child
		cancellation:cancel cancellations:cancel confirmation:confirm approval:approve failure:fail failures:fail deletion:delete
		completion:complete succeeded:success successful:success successfully:success`) {
		form, base, _ := strings.Cut(pair, ":")
		t.irregular[form] = base
	}
	for measure := range strings.FieldsSeq("kg mg km cm mm ml lb lbs oz ms kb mb gb tb am pm min") {
		t.measures[measure] = true
	}
	return t
})

func entries() map[string]entry {
	all := map[string]entry{}
	add := func(e entry, words string) {
		for w := range strings.FieldsSeq(words) {
			all[w] = e
		}
	}
	add(entry{kind: direction, text: up}, `rise rises rose risen rising increase increases increased increasing grow grows grew grown growing growth
		climb climbs climbed climbing jump jumps jumped surge surges surged soared spiked gain gains gained higher raised went+up gone+up
		上涨 上升 增长 增加 提高 提升 升高 增多 攀升 上扬 走高 飙升 激增 上调 回升 涨幅 增幅 涨 多了 高了 升了`)
	add(entry{kind: direction, text: down}, `fall falls fell fallen falling drop drops dropped dropping decrease decreases decreased decreasing
		decline declines declining shrink shrank shrunk dip dips dipped slid slipped sank plunged plummeted lower lowered
		reduce reduces reduced reduction went+down gone+down
		下降 下跌 下滑 降低 减少 回落 走低 缩减 下调 骤降 降幅 跌幅 跌 降 少了 低了`)
	add(entry{kind: direction, text: up, weak: true}, "up")
	add(entry{kind: direction, text: down, weak: true}, "down declined")
	add(entry{kind: negation}, `not no never cannot neither nor none unable hardly failed+to fails+to rather+than instead+of no+longer
		不 没 没有 尚未 并未 并非 并不 不是 不能 不会 无法 而非 从未 未能 否认`)
	add(entry{kind: negation, weak: true}, "without 未 无 非")
	add(entry{kind: denial}, "untrue not+true not+correct is+false is+wrong is+incorrect was+wrong was+incorrect false+that wrong+to incorrect+to 不对 不属实 不准确 不正确 不成立 是错的 是错误的")
	add(entry{kind: joiner}, `and but while whereas although though however because since so yet therefore which
		但 但是 而 而且 并且 不过 然而 因为 所以 因此 同时 以及`)
	add(entry{kind: bound, bound: 1}, "more+than greater+than 超过 多于 高于 大于")
	add(entry{kind: bound, bound: -1}, "less+than fewer+than 不到 不足 少于 低于 小于")
	add(entry{kind: filler, level: true}, "to from 至 到 从")
	add(entry{kind: filler, determined: true}, "the your our their my its this these those")
	add(entry{kind: filler}, `a an of by at in on for as is are was were be been being has have had do does did it that there i we you
		about around approximately approx roughly nearly almost some just exactly only now currently already still also
		not+only not+just no+doubt no+problem up+to at+least close+to
		的 了 已 已经 约 大约 大概 将近 接近 左右 共 一共 总共 共计 合计 有 是 为 达 达到 仍 仍然 目前 被 不仅 不但`)
	// These hold a character that would otherwise be read as a negation, a numeral or a filler.
	add(entry{kind: plain}, `不少 不错 不断 不同 不久 不管 不论 不满 不良 非常 非洲 除非 未来 无论 无线 无锡 十分 万一 一般 一些 一下 一直 一定 一起 一致 统一
		降级 降落 预约 合约 约定 有效 有限 所有 行为 认为 目的 了解 到货 到期 到账 收到 找到 至少 公共 是否`)
	return all
}

func numerals() map[string]float64 {
	all := map[string]float64{"两": 2, "〇": 0}
	for i, name := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen") {
		all[name] = float64(i)
	}
	for i, name := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
		all[name] = float64(20 + 10*i)
	}
	for i, name := range strings.Fields("零 一 二 三 四 五 六 七 八 九") {
		all[name] = float64(i)
	}
	return all
}

// units maps each spelling to the first of its group.
func units() map[string]string {
	all := map[string]string{}
	for _, group := range []string{
		"% percent pct", "个百分点 百分点 pp", "usd $ dollar dollars 美元 美金", "cny ¥ rmb yuan 元 块 块钱 人民币", "eur € euro euros 欧元", "gbp £ 英镑",
		"个 条 件 单 笔 次 位 名 人 张 份 台 项 家 封 款", "天 日 号 个工作日", "月 个月", "年", "周", "小时 个小时", "分钟", "秒", "倍",
	} {
		spellings := strings.Fields(group)
		for _, spelling := range spellings {
			all[spelling] = spellings[0]
		}
	}
	return all
}

// stem strips English inflection, so that cancel, cancels, canceled and cancelling are one word.
func stem(w string) string {
	if base, ok := lexicon().irregular[w]; ok {
		w = base
	}
	for _, rule := range [...][2]string{{"ies", "y"}, {"ied", "y"}, {"ing", ""}, {"eed", "eed"}, {"ed", ""}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if base, ok := strings.CutSuffix(w, rule[0]); ok && len(base)+len(rule[1]) >= 3 {
			w = base + rule[1]
			break
		}
	}
	if n := len(w); n > 3 && (w[n-1] == 'e' || w[n-1] == w[n-2] && w[n-1] != 's' && w[n-1] < 0x80) {
		return w[:n-1]
	}
	return w
}
