# Money. Amounts are decimal text, in the study's currency.

Forecast:
  currency: ["The study's currency, by its ISO code.", GBP]
  budget: ["The most that the study may spend. Null for no limit.", "500.00"]
  spent: ["The ledger's sum.", "212.40"]
  reserved: ["Held for visits under way and work in hand.", "18.00"]
  free: ["What is neither spent nor reserved. Null with no budget.", "269.60"]
  most_for_a_visit: ["What each entry reserves.", "3.00"]
  places: ["How many more visits have both work and money.", 60]
  usual_cost: ["What those places cost if nobody waits in vain.", "132.00"]
  most_cost: ["What those places would reserve.", "180.00"]
  cost_to_finish: ["About what the wanted chats will cost, with all annotation and review, and no waits or send-backs.", "410.00"]

Export:
  file: ["Prolific's export of submissions, as CSV.", prolific_export.csv]
  preview: ["Compare, and record nothing.", true]
  keep: ["Each column of demographics to keep, or one empty value for none. By default, those that are kept already.", [Age, Sex]]
  version: ["From a preview. Refused if the comparison would now be another. By default that is not checked.", 5d41402abc4b2a76]
Comparison:
  disagreements: ["The submissions on which Prolific and the study differ."]
  to_approve: ["The IDs of the submissions to approve on Prolific.", [6630f1c2a4b5d6e7f8091a2b]]
  blocking_lists: ["The IDs of unpaid lists that would pay someone twice.", [3]]
  changes: ["How many submissions it corrects.", 1]
  correction: ["What it adds to the ledger.", "1.50"]
  bonuses: ["The bonuses for all of these submissions.", "24.70"]
  columns: ["The file's demographics, or else those kept.", [Age, Sex]]
  version: ["Names this comparison. Send it with the file to record just what you saw.", 5d41402abc4b2a76]
Case:
  submission_id: ["Its ID on Prolific.", 6630f1c2a4b5d6e7f8091a2c]
  member: ["The worker's `id`. Null if they never arrived.", 12]
  status: ["Its status on Prolific. Empty if that does not know the ID.", approved]
  findings: ["The codes of what is amiss.", [approved_unexpectedly]]
  correction: ["The new row of the ledger.", "1.50"]
  bonus: ["The worker's bonus, with this file applied.", "0.00"]
