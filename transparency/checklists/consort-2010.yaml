# Topics are in paraphrase. The fields are described in rows.py.
name: CONSORT 2010
kind: results
credit: >-
  Paraphrased from CONSORT 2010. Rows are matched to what is searched for after the SPIRIT-CONSORT-TM
  corpus (Jiang, Kilicoglu et al.).
sections:
  Title and abstract:
    - number: "1a"
      topic: Title
      asks: Identifies the study as a randomised trial in the title
      needs: [1a_Title_Randomized]
      related: [1b_Title_Type, 1c_Title_Framework, 1d_Title_Centers, 1e_Title_Population, 1f_Title_Intervention, 1g_Title_Acronym]
    - number: "1b"
      topic: Abstract
      asks: A structured summary of design, methods, results and conclusions
      needs: [2_Abstract_structured]
  Introduction:
    - number: "2a"
      topic: Background
      asks: Scientific background and reasons for the trial
      needs: [Background]
    - number: "2b"
      topic: Objectives
      asks: Aims or hypotheses
      needs: [7_Objectives]
  Methods:
    - number: "3a"
      topic: Trial design
      asks: Type of design and allocation ratio
      needs: [8a_Design_Type, 8d_Design_Ratio]
      related: [8b_Design_Framework]
    - number: "3b"
      topic: Changes to methods
      asks: Important changes after the start, with reasons
      needs: [25_Amendments]
      conditional: true
    - number: "4a"
      topic: Eligibility
      asks: Who could take part
      needs: [10a_Participants_inclusion]
      essential: true
    - number: "4b"
      topic: Setting
      asks: Settings and places where data were collected
      needs: [9_Setting]
      related: [8c_Design_Centers, 10b_Center_interventionist_inclusion]
    - number: "5"
      topic: Interventions
      asks: Each group's intervention, with how and when it was given, in enough detail to repeat it
      needs: [11a_Intervention_Description]
      related: [11b_Intervention_Modification, 11c_Intervention_Monitoring, 11d_Intervention_Concomitant]
      essential: true
    - number: "6a"
      topic: Outcomes
      asks: Prespecified primary and secondary outcomes, and how and when they were assessed
      needs: [12a_Outcomes_Definitions]
      essential: true
    - number: "6b"
      topic: Changes to outcomes
      asks: Changes after the start, with reasons
      needs: [12b_Outcomes_Changes]
      conditional: true
    - number: "7a"
      topic: Sample size
      asks: How the sample size was set
      needs: [14a_Sample_size, 14b_Sample_Calculation]
      essential: true
    - number: "7b"
      topic: Interim analyses
      asks: Interim analyses and stopping rules
      needs: [21b_Interim_analyses, 21c_Stopping_guidelines]
      conditional: true
    - number: "8a"
      topic: Sequence generation
      asks: How the sequence was made
      needs: [16a_Randomization_Generation]
      essential: true
    - number: "8b"
      topic: Type of randomisation
      asks: The type, and any strata, blocks and block size
      needs: [16b_Randomization_Type, 16c_Randomization_Block_size, 16d_Randomization_Strata]
    - number: "9"
      topic: Allocation concealment
      asks: How the sequence was applied and kept hidden
      needs: [16e_Allocation_Mechanism, 16f_Allocation_Concealment]
      essential: true
    - number: "10"
      topic: Implementation
      asks: Who made the sequence, who enrolled and who assigned
      needs: [16g_Personnel_Sequence, 16h_Personnel_Enrollment]
    - number: "11a"
      topic: Blinding
      asks: Who was blinded, and how
      needs: [17a_Masking_People_masked or 17b_Masking_Not_masked]
      related: [17c_Masking_Type]
      essential: true
      unchecked: how they were blinded
    - number: "11b"
      topic: Likeness of interventions
      asks: How alike the interventions were
      needs: [17e_Masking_Similarity]
      conditional: true
    - number: "12a"
      topic: Statistical methods
      asks: How the groups were compared
      needs: [20a_Statistical_methods_Outcomes]
      essential: true
    - number: "12b"
      topic: Further analyses
      asks: Methods for subgroup and adjusted analyses
      needs: [20b_Statistical_methods_Other_Analyses]
      conditional: true
  Results:
    - number: "13a"
      topic: Participant flow
      asks: For each group, the numbers randomised, treated and analysed
      needs: [34_Flow]
      essential: true
      unchecked: the diagram, which is not read
    - number: "13b"
      topic: Losses and exclusions
      asks: For each group, losses and exclusions with reasons
      needs: [34_Flow]
      unchecked: that reasons are given for each group
    - number: "14a"
      topic: Recruitment dates
      asks: Dates of recruitment and follow-up
      needs: [35a_Recruitment_dates, 35b_Followup_dates]
    - number: "14b"
      topic: End of the trial
      asks: Why the trial ended or was stopped
      needs: [35c_Stopping]
      conditional: true
    - number: "15"
      topic: Baseline data
      asks: A table of characteristics for each group
      needs: [36_Baseline_data]
    - number: "16"
      topic: Numbers analysed
      asks: The numbers in each analysis, and whether by assigned group
      needs: [37a_Analysis_Numbers, 20c_Statistical_methods_Analysis_population]
      essential: true
    - number: "17a"
      topic: Results
      asks: "For each outcome: result by group, effect and precision"
      needs: [38a_Outcome_results]
      essential: true
    - number: "17b"
      topic: Binary outcomes
      asks: Absolute and relative effects
      needs: [38b_Binary_results]
      conditional: true
      unchecked: that both kinds of effect are given
    - number: "18"
      topic: Results of further analyses
      asks: Other analyses, and whether prespecified or exploratory
      needs: [39_Ancillary_results]
      conditional: true
      unchecked: which were prespecified
    - number: "19"
      topic: Harms
      asks: Important harms or unintended effects in each group
      needs: [40_Harms_results]
      essential: true
  Discussion:
    - number: "20"
      topic: Limitations
      asks: Bias, imprecision and multiplicity
      needs: [Limitations]
    - number: "21"
      topic: Generalisability
      asks: To whom the findings apply
      needs: [41_Generalizability]
    - number: "22"
      topic: Interpretation
      asks: Fits the results, and weighs benefit, harm and other evidence
      needs: [Interpretation]
      unchecked: that it fits the results
  Other information:
    - number: "23"
      topic: Registration
      asks: Registry and number
      needs: [3a_Registry_number]
      essential: true
    - number: "24"
      topic: Protocol
      asks: Where to get the full protocol
      needs: [3b_Protocol_access]
    - number: "25"
      topic: Funding
      asks: Funding and other support, and the funders' role
      needs: [4_Funding]
      related: [5a_Sponsor]
      essential: true
      unchecked: the funders' role
