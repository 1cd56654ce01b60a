import { answeredId, resultObject, type Block } from '../blocks';

/** A document that the model can cite. A citation names it only by its index among the request's documents. */
export interface CitedDocument {
  title?: string;
  url?: string;
  callId?: string;
  text?: string;
}

export function documentsIn(block: Block): CitedDocument[] {
  if (block.type === 'document') {
    return [{ title: block.title ?? undefined, text: block.source.type === 'text' ? block.source.data : undefined }];
  }
  const result = resultObject(block);
  if (result?.type === 'web_fetch_result') {
    return documentsIn(result.content).map((document) => ({ ...document, url: result.url, callId: answeredId(block) }));
  }
  if (block.type === 'tool_result' && Array.isArray(block.content)) {
    return block.content.flatMap((part) => (part.type === 'document' ? documentsIn(part) : []));
  }
  return [];
}

/**
 * It is not documented whether pages that a script fetched take up an index, so the document at the index has to
 * agree with the citation. If it doesn't, the latest one that does is meant.
 */
export function findCited(
  documents: readonly CitedDocument[],
  citation: { document_index: number; document_title: string | null; cited_text: string },
): CitedDocument | undefined {
  const agrees = ({ text, title }: CitedDocument) =>
    text === undefined ? (title ?? null) === citation.document_title : text.includes(citation.cited_text.trim());
  const indexed = documents[citation.document_index];
  return indexed && agrees(indexed) ? indexed : (documents.findLast(agrees) ?? indexed);
}
