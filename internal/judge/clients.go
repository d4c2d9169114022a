package judge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// The services here are built without the SDKs' NewClient, which would read keys, URLs and headers from the environment.

// usage is what a call took, in tokens. Zero is unknown.
type usage struct{ input, output int64 }

// strictness is how much a request demands. Servers differ in what they take.
type strictness int32

const (
	schemaAndTemperature strictness = iota
	schemaOnly
	plainText
)

// chat sends one prompt.
type chat func(context.Context, prompt, strictness) (string, usage, error)

func (j *Judge) openAIOptions(e Endpoint) []option.RequestOption {
	options := []option.RequestOption{option.WithBaseURL(e.URL), option.WithHTTPClient(j.client), option.WithMaxRetries(*j.config.Retries)}
	if key := e.key(); key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	return options
}

func (j *Judge) openAIChat(e Endpoint) chat {
	service := openai.NewChatCompletionService(j.openAIOptions(e)...)
	return func(ctx context.Context, p prompt, level strictness) (string, usage, error) {
		request := openai.ChatCompletionNewParams{
			Model: e.Model, MaxCompletionTokens: openai.Int(j.config.MaxOutputTokens),
			Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(p.System), openai.UserMessage(p.User)},
		}
		if level == schemaAndTemperature {
			request.Temperature = openai.Float(0)
		}
		if level != plainText {
			request.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
				JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "verdict", Strict: openai.Bool(true), Schema: p.schema()},
			}
		}
		reply, err := service.New(ctx, request)
		if err != nil || reply == nil || len(reply.Choices) == 0 {
			return "", usage{}, err
		}
		return reply.Choices[0].Message.Content, usage{reply.Usage.PromptTokens, reply.Usage.CompletionTokens}, nil
	}
}

func (j *Judge) anthropicChat(e Endpoint) chat {
	options := []anthropicoption.RequestOption{
		anthropicoption.WithBaseURL(strings.TrimSuffix(strings.TrimSuffix(e.URL, "/"), "/v1")), anthropicoption.WithHTTPClient(j.client),
		anthropicoption.WithMaxRetries(*j.config.Retries), anthropicoption.WithRequestTimeout(j.deadline()), anthropicoption.WithoutOpenTelemetry(),
	}
	if key := e.key(); key != "" {
		options = append(options, anthropicoption.WithAPIKey(key))
	}
	service := anthropic.NewMessageService(options...)
	return func(ctx context.Context, p prompt, level strictness) (string, usage, error) {
		request := anthropic.MessageNewParams{
			Model: e.Model, MaxTokens: j.config.MaxOutputTokens, System: []anthropic.TextBlockParam{{Text: p.System}},
			Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(p.User))},
		}
		var extra []anthropicoption.RequestOption
		if level == schemaAndTemperature {
			extra = append(extra, anthropicoption.WithJSONSet("temperature", 0))
		}
		if level != plainText {
			request.OutputConfig.Format.Schema = p.schema()
		}
		reply, err := service.New(ctx, request, extra...)
		if err != nil || reply == nil {
			return "", usage{}, err
		}
		var text strings.Builder
		for i := range reply.Content {
			text.WriteString(reply.Content[i].Text)
		}
		return text.String(), usage{reply.Usage.InputTokens, reply.Usage.OutputTokens}, nil
	}
}

// embed returns a vector for each text.
type embed func(context.Context, []string) ([][]float64, usage, error)

func (j *Judge) openAIEmbed(e Endpoint) embed {
	service := openai.NewEmbeddingService(j.openAIOptions(e)...)
	return func(ctx context.Context, texts []string) ([][]float64, usage, error) {
		reply, err := service.New(ctx, openai.EmbeddingNewParams{Model: e.Model, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}})
		if err != nil {
			return nil, usage{}, err
		}
		if reply == nil || len(reply.Data) != len(texts) {
			return nil, usage{}, fmt.Errorf("%w: it lacks a vector for each text", errMalformed)
		}
		vectors := make([][]float64, len(texts))
		for i, item := range reply.Data {
			if item.Index > 0 && item.Index < int64(len(texts)) || item.Index == 0 && vectors[0] == nil {
				i = int(item.Index)
			}
			vectors[i] = item.Embedding
		}
		return vectors, usage{input: reply.Usage.PromptTokens}, nil
	}
}

// refusedAsInvalid reports whether a server turned a request down for its form.
func refusedAsInvalid(err error) bool {
	status := 0
	if failure, ok := errors.AsType[*openai.Error](err); ok {
		status = failure.StatusCode
	} else if failure, ok := errors.AsType[*anthropic.Error](err); ok {
		status = failure.StatusCode
	}
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

// explain adds the server's own words, which the OpenAI client leaves out of its errors.
func explain(err error) string {
	if failure, ok := errors.AsType[*openai.Error](err); ok {
		return fmt.Sprintf("HTTP %d %s", failure.StatusCode, failure.Message)
	}
	return err.Error()
}
