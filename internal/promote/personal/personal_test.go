package personal

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func replaced(texts ...string) string {
	var f Finder
	for _, text := range texts {
		f.Read("", text)
	}
	r, out := f.Replacer(), make([]string, len(texts))
	for i, text := range texts {
		out[i] = r.Text(text)
	}
	return strings.Join(out, " | ")
}

func TestDetailsAreReplacedConsistently(t *testing.T) {
	for texts, want := range map[string]string{
		`Mail Jo@Shop.test. | {"to":"jo@shop.test"}`:                 `Mail user1@example.com. | {"to":"user1@example.com"}`,
		`Call +1 (415) 555-2671 | {"phone":4155552671}`:              `Call +1 (202) 555-0101 | {"phone":2025550101}`,
		`电话是138 0013 8000。 | {"手机":"+8613800138000"}`:                `电话是199 0000 0001。 | {"手机":"+8619900000001"}`,
		`Card 4111 1111 1111 1111 | {"id":"card_4111111111111111"}`:  `Card 4000 0000 0000 0010 | {"id":"card_4000000000000010"}`,
		`身份证11010519491231002X，SSN 078-05-1120`:                      `身份证100000199001010001，SSN 900-00-0002`,
		`Ship to 221B Baker Street, please`:                          `Ship to 1 Example Street, please`,
		`请寄到北京市朝阳区建国路88号2单元，谢谢`:                                      `请寄到示例市示例路1号，谢谢`,
		`改成幸福小区三栋 | {"收货地址":"\u5e78\u798f小区三栋"}`:                     `改成示例市示例路1号 | {"收货地址":"示例市示例路1号"}`,
		`我叫张三，查一下张三的订单 | {"customer":{"name":"李四"}}`:                 `我叫某乙，查一下某乙的订单 | {"customer":{"name":"某甲"}}`,
		`{"first_name":"Will","last_name":"Doe"} | Will will do DOE`: `{"first_name":"Alfa","last_name":"Bravo"} | Alfa will do BRAVO`,
		`My name is Jane Doe | {"id":"jane_doe_7"}`:                  `My name is Alfa Bravo | {"id":"alfa_bravo_7"}`,
		`{"user_id":"jane_doe_7"} | Hello Jane`:                      `{"user_id":"alfa_bravo_7"} | Hello Alfa`,
		`{'name': 'Jane Doe', 'dob': '1971-03-09'}`:                  `{'name': 'Alfa Bravo', 'dob': '1990-01-02'}`,
		`{"body":"{\"passport_no\":\"E12345678\"}"}`:                 `{"body":"{\"passport_no\":\"E90000001\"}"}`,
		`收件人：王五，邮编：100022`:                                           `收件人：某甲，邮编：900001`,
	} {
		assert.Equal(t, want, replaced(strings.Split(texts, " | ")...))
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		`{"name":"Desk Lamp","price":13.800138,"created":1782810000000,"ip_address":"10.0.0.1","sender":"system"}`,
		`Order 4000123412341235 of 2026-06-30 12:00:00, ticket T-0041, version 1.20.300`,
		`{"tool_name":"Search Orders","file_name":"Read Me","user_id":"usr_42"}`,
		`这个月的退货率涨了 8%，我是想查一下订单 202606301380013800012。`,
	} {
		assert.Equal(t, text, replaced(text))
	}
}

func FuzzReplace(f *testing.F) {
	f.Add(`{"name":"Jane Doe","phone":13800138000,"zip":"AB1 2CD","iban":"DE89 3704 0044 0532 0130 00"}`)
	f.Add("地址：上海市南京路1号, card no: 123456")
	f.Fuzz(func(t *testing.T, text string) {
		out := replaced(text)
		if _, isJSON := structured(text); isJSON {
			assert.True(t, json.Valid([]byte(out)), out)
		}
	})
}
