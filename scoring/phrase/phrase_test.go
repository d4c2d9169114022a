package phrase

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIn(t *testing.T) {
	for wanted, texts := range map[string]struct{ says, doesNot []string }{
		"fell 23%": {
			[]string{
				"Sales FELL by about 23 percent.", "It dropped ２３％.", "a 23% decline in sales", "Sales were down **23%**.", "fell twenty-three per cent",
				"Sales fell sharply last week, by 23%.", "No problem: sales fell 23.0%.", "Costs did not move, but sales fell 23%.", "Not only did sales fall 23%, they stayed low.",
				"It fell in June 2026 by 23%.", "Returns rose 5% and sales fell 23%.",
			},
			[]string{
				"It fell 123%.", "It fell 2.3%.", "It fell 23.5%.", "It fell $23.", "It fell 23 units.", "It rose 23%.", "It didn’t fall 23%.", "It never fell 23%.",
				"It is not true that sales fell 23%.", "The claim that sales fell 23% is false.", "Sales fell 5% and returns rose 23%.", "It fell 5%, not 23%.",
				"It fell to 23%.", "It fell less than 23%.", "Did sales fall 23%? No, they rose.", "Sales fell. Margin is 23%.", "Sales fell while margin stayed at 23%.",
				"I don't think that sales fell 23%.", "Costs rose 23%, sales fell.", "It fell from 23% to 20%.",
			},
		},
		"上涨 8%": {
			[]string{"退货率上涨了约８％。", "比上月增长8%", "涨了百分之八", "涨幅为 8%", "有 8% 的增长", "不仅上涨了8%，还在继续", "不良率上升了百分之8", "非常明显地上涨了8%"},
			[]string{"下降了 8%", "上涨了18%", "上涨了0.8%", "并没有上涨8%", "未上涨 8%", "上涨到8%", "销量上涨，退货率8%", "上涨8%的说法不属实", "上涨不到8%", "上涨了8元", "上涨3%，下降8%"},
		},
		"差评 42 条": {
			[]string{"差评共有42条", "收到 42 条差评。", "差评四十二条", "差评很多，共 42 条", "| 差评 | 42 |", "差评：\n42 条", "6月差评42个"},
			[]string{"差评 142 条", "好评 42 条，差评 3 条", "好评42条差评3条", "差评很少，好评 42 条", "差评不是42条", "差评 42%"},
		},
		"退款 30 元":    {[]string{"已退款 30 元。", "退款金额为¥30.00", "订单A1退款三十块"}, []string{"无法退款 30 元", "退款 $30", "退款 300 元", "退款30万元"}},
		"1286":       {[]string{"You get $1,286.", "1286.00 USD", "共1,286元", "I can't refund the fee of 1286.", "one thousand two hundred and eighty-six", "一千二百八十六元"}, []string{"11286", "1,286,000", "1286.5", "A1286", "It is not $1,286.", "-1286", "1.286"}},
		"4":          {[]string{"You may bring four bags.", "up to 4 bags", "3-4 days"}, []string{"Steps:\n4. Pay now", "14", "4.5", "on 2026-04-04"}},
		"1":          {[]string{"1. ", "1. \n", "1. That is the count.\n", "Open orders:\n1.  \r\nAnything else?"}, []string{"1. Pay\n2. Wait", "1、付款\n2、等待"}},
		"4.5":        {[]string{"It is rated 4.5/5."}, []string{"4/5"}},
		"12000":      {[]string{"1.2万", "一万二", "12k", "12 thousand"}, []string{"1.2亿", "一万零二"}},
		"$30":        {[]string{"30 dollars", "USD 30", "30"}, []string{"€30", "30%"}},
		"A1":         {[]string{"I cannot cancel order #a1.", "订单A1已取消", "A1's state"}, []string{"A12", "BA1", "It is B2, not A1."}},
		"A1 open":    {[]string{"Order A1 is still open."}, []string{"A1 is closed and A2 is open.", "A1 isn't open.", "A1 is no longer open."}},
		"2026-03-01": {[]string{"2026-03-01T10:00:00Z", "on March 1st, 2026", "1 Mar 2026", "2026年3月1日"}, []string{"2026-03-10", "March 11, 2026", "2026年1月3日"}},
		"rose 12%":   {[]string{"Revenue: +12%", "Sales without coupons rose approx. 12%.", "未付款订单增长了12%"}, []string{"Revenue: -12%", "It would be wrong to say that it rose 12%.", "未明显增长12%"}},
		"Alice Wong": {[]string{"alice  wong"}, []string{"Alice Li met Bob Wong."}},
		"5":          {[]string{"库存为五"}, []string{".5 kg", "五金"}},
		"007":        {[]string{"agent 007"}, []string{"agent 7"}},
		"not found":  {[]string{"I haven't found it.", "It could not be found."}, []string{"I found it."}},
		"order cancelled": {
			[]string{"Your order A1 has been canceled.", "I cancelled the order."},
			[]string{"The order was not cancelled.", "I was unable to cancel the order.", "I failed to cancel your order."},
		},
		"Alice paid Bob":  {[]string{"Alice has paid Bob."}, []string{"Bob paid Alice."}},
		"from 10 to 20":   {[]string{"It went from 10 to 20."}, []string{"It went from 20 to 10."}},
		"改进措施":            {[]string{"改进的措施如下"}, []string{"建议加固包装", "没有改进措施"}},
		"未发货":             {[]string{"还没有发货"}, []string{"已发货"}},
		"ann@example.com": {[]string{"Sent to Ann@Example.com."}, []string{"Sent to joann@example.com."}},
		"no":              {[]string{"No."}, []string{"Nothing."}},
	} {
		p := Compile(wanted)
		for _, text := range texts.says {
			assert.True(t, p.In(Read(text)), "%q says %q", text, wanted)
		}
		for _, text := range texts.doesNot {
			assert.False(t, p.In(Read(text)), "%q does not say %q", text, wanted)
		}
	}
}

func TestFactual(t *testing.T) {
	for source, want := range map[string]bool{
		"fell 23%": true, "A1": true, "Paris": true, "ask Alice": true, "three bags": true, "差评四十二条": true, "iPhone case": true,
		"open": false, "Possible causes": false, "改进措施": false, "一个方案": false, "十分满意": false, "one option": false,
	} {
		assert.Equal(t, want, Compile(source).Factual(), source)
	}
}

func TestHasExactly(t *testing.T) {
	text := Read("Total:  １２３.5 units, reopened")
	for wanted, want := range map[string]bool{"total: 123.5": true, "123": false, "23.5": false, "5 units": false, "open": false, "Units,": true} {
		assert.Equal(t, want, text.HasExactly(wanted), wanted)
	}
}

func TestCandidatesPassTheGuards(t *testing.T) {
	text := Read("Business shrank. Business grew. Business did not suffer. Trade is weak.")
	assert.Equal(t, []string{"Business shrank.", "Trade is weak."}, Compile("sales fell").Candidates(text))
}

func TestTools(t *testing.T) {
	tools := map[string]string{
		"query_returns": "查询退货数据", "query_reviews": "查询商品评价", "get_order": "Look up an order.", "cancelOrder": "", "send_mail": "Send an email to a customer.",
	}
	for prose, want := range map[string][]string{
		"调用退货数据查询": {"query_returns"}, "查询商品评价作对照": {"query_reviews"}, "fetch the order details": {"get_order"}, "cancel the order": {"cancelOrder"},
		"email the customer": {"send_mail"}, "use send_mail at the end": {"send_mail"}, "refund the order": nil, "查询库存数据": nil, "check the weather": nil,
	} {
		assert.Equal(t, want, Tools(prose, tools), prose)
	}
}

func FuzzIn(f *testing.F) {
	for _, seed := range []string{"fell 23%", "百分之八点五", "1,286.5k", "1. a\n2. b", "not-$5", "\xff一万二", "No.5"} {
		f.Add(seed, seed+" and more? No")
	}
	f.Fuzz(func(t *testing.T, wanted, text string) {
		p, read := Compile(wanted), Read(text)
		assert.Equal(t, p.In(read), p.In(Read(text+"\n")))
		assert.LessOrEqual(t, len(p.Candidates(read)), len(read.sentences))
	})
}

func BenchmarkIn(b *testing.B) {
	text, p := strings.Repeat("Your refund of $1,286 was sent on 2026-03-01, and sales fell 5%. 退货率上涨了约8%。", 100), Compile("fell 23%")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		p.In(Read(text))
	}
}
