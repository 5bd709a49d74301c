package btotel_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/bough/bough"
	btotel "github.com/bough/bough/otel"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
)

// outline prints the spans under parent, indented.
func outline(spans tracetest.SpanStubs, parent trace.SpanID, indent string) (text string) {
	for _, span := range spans {
		if span.Parent.SpanID() != parent {
			continue
		}
		text += indent + span.Name
		for _, attr := range span.Attributes {
			if attr.Key == "bough.outcome" {
				text += " " + attr.Value.AsString()
			}
		}
		if span.Status.Description != "" {
			text += " (" + span.Status.Description + ")"
		}
		text += "\n" + outline(spans, span.SpanContext.SpanID(), indent+"  ")
	}
	return text
}

func ExampleSpans() {
	exporter := tracetest.NewInMemoryExporter()
	provider := sdk.NewTracerProvider(sdk.WithSyncer(exporter))
	tracer := provider.Tracer("shop")

	tree, err := bough.Compile[any](bough.Fallback(
		bough.Go("Cache", func(any, context.Context) error { return errors.New("no entry") }),
		bough.Go("Database", func(_ any, ctx context.Context) error {
			_, query := tracer.Start(ctx, "SELECT")
			query.End()
			return nil
		}),
	).Named("Lookup"))
	if err != nil {
		log.Fatal(err)
	}
	ctx, request := tracer.Start(context.Background(), "GET /price")
	if _, err := tree.New(nil, btotel.Spans(provider)).Run(ctx); err != nil {
		log.Fatal(err)
	}
	request.End()

	fmt.Print(outline(exporter.GetSpans(), trace.SpanID{}, ""))
	// Output:
	// GET /price
	//   Lookup SUCCESS
	//     Cache FAILURE (Cache failed: no entry)
	//     Database SUCCESS
	//       SELECT
}
