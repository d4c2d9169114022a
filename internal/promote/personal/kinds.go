// Package personal finds personal details in a run's texts, and replaces each
// by the same placeholder wherever it occurs.
package personal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

type kind int

const (
	none kind = iota
	email
	phone
	card
	document
	address
	postcode
	birthday
	name
	other
	kinds
)

var kindNames = [kinds]string{"", "email", "phone", "card or account", "identity number", "address", "postcode", "date of birth", "name", "other"}

const people = `user|customer|client|passenger|guest|patient|employee|member|contact|recipient|receiver|sender|owner|author|buyer|holder|` +
	`person|people|applicant|payee|payer|consignee|traveller|traveler|attendee|student|driver|profile|用户|客户|顾客|乘客|旅客|患者|员工|会员|买家`

// rules are compiled when first needed.
type rules struct {
	// keys classify a field by its name, in lower case with no separators.
	keys []rule
	// shapes find details in any text. A group, where there is one, is the detail.
	shapes []rule

	person, labelled, leadingName, handle, word *regexp.Regexp
}

type rule struct {
	kind    kind
	pattern *regexp.Regexp
}

const (
	// handle is the start of an id such as jo_bloggs_42.
	handle      = `[a-z]{2,}[._][a-z]{2,}`
	latinName   = `\p{Lu}[\p{Ll}'’]+(?:[ -]?\p{Lu}[\p{Ll}'’]+){0,3}`
	chineseName = `(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔汤])`
)

var compiled = sync.OnceValue(func() *rules {
	must := regexp.MustCompile
	return &rules{
		keys: []rule{
			{none, must(`(ip|mac|url|web|server|host|wallet|contract|memory|bind|listen|remote|mail)addr(ess)?$|(邮箱|邮件|网页|链接|ip)地址$`)},
			{phone, must(`(phone|mobile|fax|whatsapp)(number|num|no)?\d?$|^(tel|cell)$|(电话|手机)(号|号码)?$|联系方式$`)},
			{card, must(`(card|bankaccount|account)(number|num|no)$|^(pan|iban|creditcard|bankcard|bankaccount)$|(卡号|银行卡|银行账号)$`)},
			{document, must(`(ssn|passport|nationalid|idcard|taxid|socialsecurity|driverlicense|driverslicense)(number|num|no)?$|^id(number|no)$|(身份证|护照|证件)(号|号码)?$`)},
			{address, must(`(address|addr|street)(line)?\d?$|^line\d$|(地址|住址)$`)},
			{postcode, must(`^zip$|(zipcode|postcode|postalcode|邮编)$`)},
			{birthday, must(`^dob$|(birthday|birthdate|dateofbirth|生日|出生日期)$`)},
			{name, must(`(first|last|middle|full|given|family|sur|nick|real|legal|maiden|` + people + `)name$|^(` + people + `|cardholder)s?$|(姓名|名字|昵称|收件人|收货人|寄件人|联系人|持卡人|收款人|申请人)$`)},
		},
		shapes: []rule{
			{email, must(`[A-Za-z0-9][A-Za-z0-9._%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}`)},
			{document, must(`[1-9]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4}`)},
			{card, must(`(?:[3-6]\d|2[2-7])\d\d(?:\d{9,15}|(?:[ -]\d{4}){3}(?:[ -]\d{3}\b)?|[ -]\d{6}[ -]\d{5})`)},
			{phone, must(`(?:\+?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}|(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|` +
				`\+\d{1,3}(?:[ -]?\(?\d\)?){8,12}|0\d{2,3}-\d{7,8}|0\d{2,4} \d{3,4} ?\d{3,4}`)},
			{phone, must(`(?i:phone|mobile|call me|电话|手机)[^\d\n"]{0,14}(\d{7,12})`)},
			{document, must(`(?i:passport|护照)[^\d\n"]{0,14}?([A-Z]{0,2}\d{7,9})`)},
			{address, must(`\d{1,5}[A-Z]? (?:(?:\p{Lu}[\p{L}.]*|\d+(?:st|nd|rd|th)) ){1,4}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place|Terrace|Parkway|Square)\b`)},
			{address, must(`(?:(?:\p{Han}{2}[省市]){1,2}(?:\p{Han}{1,4}?[区县镇])?\p{Han}{1,8}?|\p{Han}{2}区\p{Han}{1,8}?|\p{Han}{2})(?:路|街|大道|巷|弄|胡同) ?\d+ ?号` +
				`(?:\p{Han}{0,6}?[A-Z\d]+(?:号楼|栋|幢|座|单元|层|楼|室))*`)},
			{name, must(`(?:(?i:my name is|my name's)|I'm|I am|(?:Mr|Mrs|Ms|Dr)\.?) (` + latinName + `)`)},
			{name, must(`(?i:user ?(?:id|name))(?: is)?\W{1,4}(` + handle + `)`)},
			{name, must(`(?:我叫|我是|名字是|名字叫|姓名是?|收件人是?|收货人是?|联系人是?)(` + chineseName + `\p{Han}{1,2}?)(?:\P{Han}|[的我想要请电手]|$)`)},
		},
		person:      must(people),
		labelled:    must(`([\p{L}_][\p{L}\d_]*(?: \p{L}+)?)[*'"]{0,2} ?[:：=][*\t ]*['"]?([^'"\n,;|{}\[\]，。；]*)`),
		leadingName: must(`^(?:` + latinName + `|\p{Han}{2,3})`),
		handle:      must(`^(` + handle + `)(?:[._]?\d+)?$`),
		word:        must(`\p{Latin}+`),
	}
})

func plainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

func kindOfKey(key string) kind {
	keys := compiled().keys
	if i := slices.IndexFunc(keys, func(r rule) bool { return r.pattern.MatchString(key) }); i >= 0 {
		return keys[i].kind
	}
	return none
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}

// passesLuhn keeps most order numbers from being taken for cards.
func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

var (
	spellingAlphabet = strings.Fields("Alfa Bravo Delta Echo Foxtrot Golf Kilo Lima Quebec Sierra Tango Uniform Whiskey Yankee Zulu")
	heavenlyStems    = []rune("甲乙丙丁戊己庚辛壬癸")
)

// placeholder is the nth stand-in of its kind, counting from 1. Numbers keep their layout.
func placeholder(k kind, n int, original string) string {
	chinese, digits := strings.ContainsFunc(original, isHan), digitsOf(original)
	switch {
	case k == email:
		return fmt.Sprintf("user%d@example.com", n)
	case k == phone && len(digits) >= 11 && digits[len(digits)-11] == '1' && (len(digits) == 13 || digits == original || len(digits) == 11 && original[1] > '2'):
		return overwrite(original, fmt.Sprintf("19900%06d", n))
	case k == phone:
		return overwrite(original, fmt.Sprintf("202555%04d", 100+n))
	case k == card && len(digits) > 6:
		return overwrite(original, withCheckDigit(fmt.Sprintf("4%0*d", len(digits)-2, n)))
	case k == document && len(original) == 18:
		return fmt.Sprintf("10000019900101%04d", n)
	case k == card || k == document || k == postcode:
		return overwrite(original, fmt.Sprintf("9%0*d", len(digits)-1, n))
	case k == birthday:
		return fmt.Sprintf("%d-01-%02d", 1990-n/28, 1+n%28)
	case k == address && chinese:
		return fmt.Sprintf("示例市示例路%d号", n)
	case k == address:
		return fmt.Sprintf("%d Example Street", n)
	case k == name && chinese:
		return "某" + strings.Repeat(string(heavenlyStems[(n-1)%10]), 1+(n-1)/10)
	case k == name:
		return spellingAlphabet[(n-1)%len(spellingAlphabet)] + strings.Repeat("x", (n-1)/len(spellingAlphabet))
	default:
		return fmt.Sprintf("placeholder%d", n)
	}
}

// overwrite puts digits over those of a layout from the right, so a country code stays.
func overwrite(layout, digits string) string {
	out := []byte(layout)
	for i, left := len(out)-1, len(digits); i >= 0 && left > 0; i-- {
		if isDigit(rune(out[i])) {
			left--
			out[i] = digits[left]
		}
	}
	return string(out)
}

func withCheckDigit(digits string) string {
	check := '0'
	for !passesLuhn(digits + string(check)) {
		check++
	}
	return digits + string(check)
}
