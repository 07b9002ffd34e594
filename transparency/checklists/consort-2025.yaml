# Topics are in paraphrase. The fields are described in rows.py.
name: CONSORT 2025
kind: results
credit: >-
  Paraphrased from CONSORT 2025 (Hopewell et al., doi:10.1136/bmj-2024-081123, CC BY 4.0). The match
  between its rows and what is searched for is this project's own, not an official crosswalk.
sections:
  Title and abstract:
    - number: "1a"
      topic: Title
      asks: Identifies the study as a randomised trial
      needs: [1a_Title_Randomized]
      related: [1b_Title_Type, 1c_Title_Framework, 1d_Title_Centers, 1e_Title_Population, 1f_Title_Intervention, 1g_Title_Acronym]
    - number: "1b"
      topic: Abstract
      asks: A structured summary of design, methods, results and conclusions
      needs: [2_Abstract_structured]
  Open science:
    - number: "2"
      topic: Registration
      asks: Registry, number, web address and date of registration
      needs: [3a_Registry_number]
      essential: true
      unchecked: the registry's web address and the date of registration
    - number: "3"
      topic: Protocol and analysis plan
      asks: Where to get the protocol and the statistical analysis plan
      needs: [3b_Protocol_access]
      unchecked: the statistical analysis plan
    - number: "4"
      topic: Data sharing
      asks: Where and how to get de-identified data, code and materials
      needs: [31d_Sharing_Data]
      related: [31e_Sharing_Code, 31c_Sharing_Materials]
      unchecked: the data dictionary, code and materials
    - number: "5a"
      topic: Funding
      asks: Funding and other support, and the funders' role
      needs: [4_Funding]
      related: [5a_Sponsor]
      essential: true
      unchecked: the funders' role
    - number: "5b"
      topic: Conflicts of interest
      asks: The authors' financial and other conflicts
      needs: [28_Financial_interests]
      essential: true
  Introduction:
    - number: "6"
      topic: Background
      asks: Scientific background and reasons for the trial
      needs: [Background]
    - number: "7"
      topic: Objectives
      asks: Aims, for benefits and harms
      needs: [7_Objectives]
      unchecked: objectives about harms
  Methods:
    - number: "8"
      topic: Patient and public involvement
      asks: The part that patients or the public had in design, conduct and reporting
      needs: [Public_involvement]
    - number: "9"
      topic: Trial design
      asks: Type, allocation ratio and framework
      needs: [8a_Design_Type, 8d_Design_Ratio, 8b_Design_Framework]
    - number: "10"
      topic: Changes to the protocol
      asks: Important changes after the start, with reasons
      needs: [25_Amendments or 12b_Outcomes_Changes]
      conditional: true
      unchecked: outcomes and analyses that were not prespecified
    - number: "11"
      topic: Setting
      asks: Kinds of setting and places
      needs: [9_Setting]
      related: [8c_Design_Centers]
    - number: "12a"
      topic: Eligibility of participants
      asks: Who could take part
      needs: [10a_Participants_inclusion]
      essential: true
    - number: "12b"
      topic: Eligibility of sites and staff
      asks: Criteria for sites and for those who deliver the interventions
      needs: [10b_Center_interventionist_inclusion]
      conditional: true
    - number: "13"
      topic: Intervention and comparator
      asks: Each group's intervention, in enough detail to repeat it, and where any manuals are
      needs: [11a_Intervention_Description]
      related: [11b_Intervention_Modification]
      essential: true
      unchecked: where manuals and materials can be found
    - number: "14"
      topic: Outcomes
      asks: "Prespecified primary and secondary outcomes: variable, metric, aggregation and time point"
      needs: [12a_Outcomes_Definitions]
      essential: true
      unchecked: that every outcome has all four elements
    - number: "15"
      topic: Assessment of harms
      asks: How harms were defined and assessed
      needs: [22_Harms_non-systematic]
      essential: true
    - number: "16a"
      topic: Sample size
      asks: How the sample size was set, with all assumptions
      needs: [14a_Sample_size, 14b_Sample_Calculation]
      essential: true
    - number: "16b"
      topic: Interim analyses
      asks: Interim analyses and stopping rules
      needs: [21b_Interim_analyses, 21c_Stopping_guidelines]
      conditional: true
    - number: "17a"
      topic: Sequence generation
      asks: Who made the sequence and how
      needs: [16a_Randomization_Generation, 16g_Personnel_Sequence]
      essential: true
    - number: "17b"
      topic: Type of randomisation
      asks: The type, and any strata, blocks and block size
      needs: [16b_Randomization_Type, 16c_Randomization_Block_size, 16d_Randomization_Strata]
    - number: "18"
      topic: Allocation concealment
      asks: How the sequence was applied and kept hidden
      needs: [16e_Allocation_Mechanism, 16f_Allocation_Concealment]
      essential: true
    - number: "19"
      topic: Access to the sequence
      asks: Whether those who enrolled or assigned participants could see the sequence
      related: [16h_Personnel_Enrollment, 16f_Allocation_Concealment]
      advice: Say whether the people who enrolled participants, and those who assigned them, could see the random sequence.
    - number: "20a"
      topic: Who was blinded
      asks: Who was blinded after assignment
      needs: [17a_Masking_People_masked or 17b_Masking_Not_masked]
      related: [17c_Masking_Type]
      essential: true
    - number: "20b"
      topic: How blinding was achieved
      asks: How, and how alike the interventions were
      needs: [17e_Masking_Similarity]
      conditional: true
    - number: "21a"
      topic: Statistical methods
      asks: How the groups were compared, on harms too
      needs: [20a_Statistical_methods_Outcomes]
      essential: true
      unchecked: the methods for harms
    - number: "21b"
      topic: Analysis population
      asks: Who is in each analysis, and in which group
      needs: [20c_Statistical_methods_Analysis_population]
      essential: true
    - number: "21c"
      topic: Missing data
      asks: How missing data were handled
      needs: [20d_Statistical_methods_Missing_data]
    - number: "21d"
      topic: Further analyses
      asks: Their methods, and whether prespecified or post hoc
      needs: [20b_Statistical_methods_Other_Analyses]
      conditional: true
      unchecked: which were prespecified
  Results:
    - number: "22a"
      topic: Participant flow
      asks: For each group, the numbers randomised, treated and analysed
      needs: [34_Flow]
      essential: true
      unchecked: the diagram, which is not read
    - number: "22b"
      topic: Losses and exclusions
      asks: For each group, losses and exclusions with reasons
      needs: [34_Flow]
      unchecked: that reasons are given for each group
    - number: "23a"
      topic: Recruitment dates
      asks: Dates of recruitment and follow-up
      needs: [35a_Recruitment_dates, 35b_Followup_dates]
    - number: "23b"
      topic: End of the trial
      asks: Why the trial ended or was stopped
      needs: [35c_Stopping]
      conditional: true
    - number: "24a"
      topic: Intervention as delivered
      asks: What was really given, by whom, with what adherence and fidelity
      related: [11c_Intervention_Monitoring]
      advice: "Report what each group really received: who delivered it, how well participants adhered, and whether it was given as intended."
    - number: "24b"
      topic: Other care received
      asks: Other care that each group received
      related: [11d_Intervention_Concomitant]
      advice: Report the other care that each group received during the trial.
    - number: "25"
      topic: Baseline data
      asks: A table of characteristics for each group
      needs: [36_Baseline_data]
    - number: "26"
      topic: Numbers analysed and results
      asks: "For each outcome and group: numbers, result, effect and precision"
      needs: [37a_Analysis_Numbers, 38a_Outcome_results]
      related: [38b_Binary_results]
      essential: true
      unchecked: absolute and relative effects for binary outcomes
    - number: "27"
      topic: Harms
      asks: All harms or unintended events in each group
      needs: [40_Harms_results]
      essential: true
    - number: "28"
      topic: Results of further analyses
      asks: Other analyses, and whether prespecified or post hoc
      needs: [39_Ancillary_results]
      conditional: true
      unchecked: which were prespecified
  Discussion:
    - number: "29"
      topic: Interpretation
      asks: Fits the results, and weighs benefit, harm and other evidence
      needs: [Interpretation]
      unchecked: that it fits the results
    - number: "30"
      topic: Limitations
      asks: Bias, imprecision, generalisability and multiplicity
      needs: [Limitations, 41_Generalizability]
